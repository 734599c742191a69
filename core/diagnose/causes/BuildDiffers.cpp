#include "core/diagnose/BuildChanges.h"
#include "core/diagnose/causes/Causes.h"

#include <set>

namespace pgolens {
namespace {

/// A unit in both revisions.
struct UnitChanges {
    std::vector<BuildChange> changes;
    bool isBuildKnown = false;
    bool isEdited = false;
};

/// A function whose hash differs, or that is now only inlined.
struct LostFunction {
    FunctionId id;
    TextChange text = TextChange::Unknown;
    const UnitChanges* unit = nullptr;
    /// The changed macros that an `#if` within it tests.
    std::vector<const BuildChange*> tested;
};

/// How much speaks for one change as the cause. The order of the fields is that of their strength.
struct Support {
    /// The loss of the functions that test the macro.
    std::uint64_t testedLoss = 0;
    bool isInCommand = false;
    /// How often the source tests it at all.
    std::size_t tests = 0;

    auto operator<=>(const Support&) const = default;
};

class BuildComparison {
public:
    explicit BuildComparison(CauseSearch& search) : search_(search) {
        for (const std::shared_ptr<const Unit>& unit : search.match.program->units())
            todaysUnits_.try_emplace(unit->name, unit.get());
        for (const FunctionId id : search.unexplained([](const FunctionMatch& function) {
                 return hasHashMismatch(function) || function.absence == Absence::OnlyInlined;
             }))
            add(id);
    }

    void reportKnownChanges() {
        Functions same;
        Functions edited;
        std::map<std::string, Support> support;
        bool hasEdits = false;
        for (const LostFunction& function : lost_) {
            if (!isExplainedByBuild(function))
                continue;
            (function.text == TextChange::Same ? same : edited).push_back(function.id);
            hasEdits |= function.unit->isEdited;
            for (const BuildChange& change : function.unit->changes) {
                if (!isSuspected(change, *function.unit))
                    continue;
                Support& own = support[change.description];
                own.isInCommand = !change.isInHeader;
                for (const Macro* macro : {change.trained, change.today})
                    own.tests = std::max(own.tests, macro ? macro->tests.size() : 0);
                if (llvm::is_contained(function.tested, &change))
                    own.testedLoss = llvm::SaturatingAdd(own.testedLoss, search_.lossOf(function.id));
            }
        }
        if (same.empty())
            return;
        std::vector<std::string> changes = {llvm::make_first_range(support).begin(),
                                            llvm::make_first_range(support).end()};
        std::ranges::stable_sort(changes, std::greater(),
                                 [&](const std::string& change) { return support[change]; });

        std::string message = llvm::formatv("The source text of {0} is the same as in training, but the "
                                            "build differs: {1}. That is most likely "
                                            "the cause{2}.",
                                            search_.labels(same), listOf(changes),
                                            hasEdits ? ", though an edited macro or type could be too" : "");
        if (!edited.empty())
            message += llvm::formatv(" Such a macro is also tested in {0}, which may be edited as well: {1}.",
                                     formatAmount(edited.size(), "function"), search_.labels(edited));
        llvm::append_range(same, edited);
        search_.sortByLoss(same);
        search_.explain({.id = "build-differs",
                         .message = std::move(message),
                         .remedy =
                             "Build as in training, or train again with this build. Until then, pgolens "
                             "repair carries the counts over.",
                         .functions = std::move(same)});
    }

    void reportUnrecordedChanges() {
        Functions functions;
        for (const LostFunction& function : lost_)
            if (function.text == TextChange::Same && !function.unit->isBuildKnown && !function.unit->isEdited)
                functions.push_back(function.id);
        if (!functions.empty())
            search_.explain(
                {.id = "build-differs",
                 .message =
                     llvm::formatv("The source text of {0} is the same as in training, so a flag, a macro "
                                   "or a type differs. Bare IR and the snapshots of pgolens 0.1 do not "
                                   "record which.",
                                   search_.labels(functions)),
                 .remedy =
                     "Build as in training, or run pgolens repair. With compile databases as the code and "
                     "the baseline, pgolens names the flags and macros that differ.",
                 .functions = functions});
    }

private:
    void add(FunctionId id) {
        const FunctionRef trained = search_.trainedCode(id);
        const FunctionRef today = search_.match[id].code;
        const Unit* unit = today || !trained ? today.unit : todaysUnits_.lookup(trained.unit->name);
        // Cargo's builds have causes of their own.
        if (!trained || !unit || !unit->build.crate.name.empty())
            return;
        const TextComparison& source = search_.textComparison();
        const auto [entry, isNew] = units_.try_emplace({trained.unit, unit});
        if (isNew)
            entry->second = {buildChangesBetween(*trained.unit, *unit),
                             trained.unit->build.isKnown && unit->build.isKnown, source.isEdited(*unit)};
        LostFunction function = {id, source.ofFunction(*trained, today), &entry->second};
        for (const BuildChange& change : function.unit->changes)
            if ((change.trained && isTestedIn(*change.trained, *trained)) ||
                (change.today && today && isTestedIn(*change.today, *today))) {
                function.tested.push_back(&change);
                if (function.text == TextChange::Same)
                    testedInSameText_.insert(change.description);
            }
        lost_.push_back(std::move(function));
    }

    /// Edits add and remove macros of headers all the time. Among edits, one counts only if it is seen at
    /// work.
    bool isSuspected(const BuildChange& change, const UnitChanges& unit) const {
        return !change.isInHeader || !unit.isEdited || testedInSameText_.contains(change.description);
    }

    bool isExplainedByBuild(const LostFunction& function) const {
        if (function.text == TextChange::Same)
            return llvm::any_of(function.unit->changes, [&](const BuildChange& change) {
                return isSuspected(change, *function.unit);
            });
        return llvm::any_of(function.tested, [this](const BuildChange* change) {
            return testedInSameText_.contains(change->description);
        });
    }

    CauseSearch& search_;
    llvm::DenseMap<Name, const Unit*> todaysUnits_;
    std::map<std::pair<const Unit*, const Unit*>, UnitChanges> units_;
    /// Costliest first.
    std::vector<LostFunction> lost_;
    /// The changes of the macros that a lost function with unchanged text tests.
    std::set<std::string> testedInSameText_;
};

} // namespace

void findOtherBuild(CauseSearch& search) {
    // Without hashes, a function also loses samples when its lines only move.
    if (!search.baseline || !search.match.hasHashes())
        return;
    BuildComparison comparison(search);
    comparison.reportKnownChanges();
    comparison.reportUnrecordedChanges();
}

} // namespace pgolens
