#include "core/diagnose/causes/Causes.h"

namespace pgolens {
namespace {

/// Whether a run of the function shows that its unit is used. An inline function may have run in another
/// unit, and initialisers run in any case.
bool showsUnitIsUsed(const Function& function) {
    const llvm::StringRef name = function.name.text();
    return (function.linkage == Linkage::External || function.linkage == Linkage::Local) &&
           !name.starts_with("_GLOBAL__") && !name.starts_with("__cxx_global_");
}

/// The names of today's functions that are known to have run.
llvm::DenseSet<Name> keysThatRan(const CauseSearch& search) {
    llvm::DenseSet<Name> keys;
    for (const auto [index, function] : llvm::enumerate(search.match.functions)) {
        // A function is in a sample profile only if it ran, and so is a call's target.
        const bool isSampled = isSampleKind(search.match.kind) && function->state != State::Unprofiled;
        if (function->weights.total() == 0 && !isSampled)
            continue;
        if (function->code)
            keys.insert(function->code->key);
        if (const Proposal* proposal = search.proposalFor(FunctionId(index)); proposal && proposal->after)
            keys.insert(proposal->after->key);
        if (isSampled)
            for (const SiteMatch& site : function->sites)
                for (const Target& target : site.targets)
                    if (target.count > 0)
                        keys.insert(target.name);
    }
    return keys;
}

/// The units none of whose functions is known to have run.
std::vector<const Unit*> unitsWithoutRuns(const CauseSearch& search) {
    const Program& program = *search.match.program;
    const llvm::DenseSet<Name> ran = keysThatRan(search);
    const auto hasRun = [&](const Function& function) {
        if (function.linkage == Linkage::Shared)
            return ran.contains(function.key) && program.withKey(function.key).size() == 1;
        return showsUnitIsUsed(function) && (ran.contains(function.key) || function.name.text() == "main");
    };
    std::vector<const Unit*> units;
    for (const std::shared_ptr<const Unit>& unit : program.units())
        if (llvm::any_of(unit->functions, showsUnitIsUsed) && llvm::none_of(unit->functions, hasRun))
            units.push_back(unit.get());
    return units;
}

Functions functionsOf(const Match& match, llvm::ArrayRef<const Unit*> units) {
    const llvm::DenseSet<const Unit*> wanted(llvm::from_range, units);
    Functions functions;
    for (const auto [index, function] : llvm::enumerate(match.functions))
        if (function->code && wanted.contains(function->code.unit) && showsUnitIsUsed(*function->code))
            functions.emplace_back(index);
    return functions;
}

/// What is known of how the units without any record were trained.
class InstrumentationEvidence {
public:
    explicit InstrumentationEvidence(const CauseSearch& search) : baseline_(search.baseline) {
        for (const std::shared_ptr<const FunctionMatch>& function : search.match.functions) {
            if (function->record && function->code && showsUnitIsUsed(*function->code))
                recorded_.insert(function->code.unit);
            for (const SiteMatch& site : function->sites)
                if (site.role == SiteRole::Call && site.count > 0 && !site.targets.empty())
                    called_.insert(site.targets.front().name);
        }
        // A training build's own commands, as the code or as the baseline, say which units lack the flag.
        for (const Program* program : {search.match.program.get(), baseline_})
            if (program &&
                llvm::any_of(program->units(), [](const auto& unit) { return unit->build.isInstrumented(); }))
                for (const std::shared_ptr<const Unit>& unit : program->units())
                    if (unit->build.isKnown && !unit->build.isInstrumented())
                        withoutFlag_.insert(unit->name);
        for (const std::shared_ptr<const Unit>& unit :
             baseline_ ? llvm::ArrayRef(baseline_->units()) : llvm::ArrayRef<std::shared_ptr<const Unit>>())
            trained_.insert(unit->name);
    }

    bool hasRecords(const Unit& unit) const { return recorded_.contains(&unit); }
    bool lacksFlag(const Unit& unit) const { return !hasRecords(unit) && withoutFlag_.contains(unit.name); }
    /// Whether code that ran calls it, and it has no counters although it may have existed.
    bool ranUncounted(const Unit& unit) const {
        return !hasRecords(unit) && (!baseline_ || trained_.contains(unit.name)) &&
               llvm::any_of(unit.functions, [this](const Function& function) {
                   return function.linkage == Linkage::External && called_.contains(function.name);
               });
    }

private:
    const Program* baseline_;
    llvm::DenseSet<const Unit*> recorded_;
    llvm::DenseSet<Name> called_;
    llvm::DenseSet<Name> withoutFlag_;
    llvm::DenseSet<Name> trained_;
};

/// Removes the units that `isWanted` accepts, and returns them.
std::vector<const Unit*> takeUnits(std::vector<const Unit*>& units,
                                   llvm::function_ref<bool(const Unit&)> isWanted) {
    const auto taken =
        std::ranges::stable_partition(units, [&](const Unit* unit) { return !isWanted(*unit); });
    std::vector<const Unit*> result(taken.begin(), taken.end());
    units.erase(taken.begin(), taken.end());
    return result;
}

/// `pattern` takes the units' names.
void report(CauseSearch& search, llvm::ArrayRef<const Unit*> units, const char* id, const char* pattern,
            llvm::StringRef remedy) {
    if (units.empty())
        return;
    const Functions functions = functionsOf(search.match, units);
    search.note({.id = id,
                 .message = llvm::formatv(pattern, listOf(units) + " (" +
                                                       formatAmount(functions.size(), "function") + ")"),
                 .remedy = remedy.str(),
                 .functions = functions});
}

} // namespace

void findUntrainedUnits(CauseSearch& search) {
    const Match& match = search.match;
    // Most code allocates nothing, whether or not it runs.
    if (match.traits().weighsAllocations || match.weights.total() == 0)
        return;
    std::vector<const Unit*> units = unitsWithoutRuns(search);
    if (units.empty())
        return;
    constexpr llvm::StringLiteral trainMore =
        "If its speed matters, train with a workload that runs it, and join the "
        "profiles with pgolens merge. Repair cannot make up for it.";
    if (match.traits().isSampled) {
        report(search, units, "untrained",
               "The code of {0} has no sample, so in training it ran briefly at most, or had no line tables. "
               "This "
               "is coverage, not staleness.",
               trainMore);
        return;
    }
    const InstrumentationEvidence evidence(search);
    const bool isRust = !units.front()->build.crate.name.empty();
    const std::string instrument =
        llvm::formatv("Train again with {0} in the flags of every unit{1}.",
                      isRust                             ? "-Cprofile-generate"
                      : match.profile->instr->isFrontEnd ? "-fprofile-instr-generate"
                                                         : "-fprofile-generate",
                      isRust ? "" : ", and with no -fprofile-list that leaves it out");
    report(search, takeUnits(units, [&](const Unit& unit) { return evidence.lacksFlag(unit); }),
           "not-instrumented",
           "The training build instruments other units, but not {0}. So the profile has no counts there.",
           instrument);
    report(search, takeUnits(units, [&](const Unit& unit) { return evidence.ranUncounted(unit); }),
           "not-instrumented",
           search.baseline
               ? "Code that ran in training calls into {0}, for which the profile has no counters. Most "
                 "likely it was not instrumented."
               : "Code that ran in training calls into {0}, for which the profile has no counters. It "
                 "was not instrumented, or it is newer than the profile.",
           instrument);
    report(search, takeUnits(units, [&](const Unit& unit) { return evidence.hasRecords(unit); }), "untrained",
           "Training never ran the code of {0}: its counters are 0, so the compiler optimises it for size, "
           "as cold code. "
           "This is coverage, not staleness.",
           trainMore);
    report(search, units, "untrained",
           "The profile shows no run of the code of {0}: it was not in the trained program, or was not "
           "instrumented. This is coverage, not staleness.",
           trainMore);
}

} // namespace pgolens
