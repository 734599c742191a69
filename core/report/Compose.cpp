#include "core/match/WrongHints.h"
#include "core/report/Figures.h"
#include "core/report/Writers.h"
#include "core/support/Demangle.h"
#include "core/support/Format.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

namespace pgolens {
namespace {

using llvm::formatv;
using Heading = Document::Heading;
using Item = Document::Item;
using Paragraph = Document::Paragraph;
using Table = Document::Table;

constexpr bool number = true;

/// "parse (reader.c:12)"
std::string describe(Name name, Guid guid, const Position& position) {
    std::string text = name.empty() ? labelOf(name, guid) : foldedName(name.text());
    const llvm::StringRef file = llvm::sys::path::filename(position.file.text());
    if (!file.empty())
        text += position.line == 0 ? formatv(" ({0})", file).str()
                                   : formatv(" ({0}:{1})", file, position.line).str();
    return text;
}

std::string describe(const FunctionMatch& function) {
    return describe(function.name, function.guid, function.position);
}

std::string describe(const FrameMatch& frame) {
    return formatv("{0} at +{1}:{2}", describe(frame.name, frame.guid, frame.position),
                   frame.position.lineOffset, frame.position.column);
}

std::string barOf(double share) {
    constexpr double fullLength = 30;
    std::string bar;
    for (long cell = 0; cell < std::lround(share * fullLength); ++cell)
        bar += "█";
    return bar;
}

/// Writes the sections about one profile.
class Composer {
public:
    Composer(Document& document, const Report& report, const ReportOptions& options)
        : document_(document), report_(report), match_(report.match()), options_(options),
          figures_(figuresOf(match_)) {}

    void addAll() {
        addSummary();
        addFindings();
        if (isCompared(match_) && match_.weights.lost() > 0)
            addLosses();
        else
            addHeaviest();
        if (isCompared(match_)) {
            addContexts();
            addStaleness();
            addWrongHints();
        }
        addUnusedDecisions();
    }

private:
    std::string amount(std::uint64_t weight) const {
        return formatCount(weight) + " " + weightUnit(match_.kind).str();
    }
    std::string share(std::uint64_t weight) const {
        return formatPercent(shareOf(weight, match_.weights.total()));
    }
    std::size_t rowsOf(std::size_t available) const {
        return std::min(available, options_.top.value_or(available));
    }

    void addHeading(llvm::StringRef text, std::size_t available) {
        const std::size_t shown = rowsOf(available);
        document_.add(Heading{
            shown == available ? text.str() : formatv("{0} ({1:N} of {2:N})", text, shown, available).str()});
    }

    void addSummary() {
        const Profile& profile = *match_.profile;
        document_.add(Document::Title{formatv("{0}: {1}", profile.path, describeKind(match_.kind))});
        document_.add(Paragraph{report_.health});
        if (isCompared(match_))
            addWeights();
        else
            document_.add(
                Paragraph{formatv("It holds {0} ({1}).", amount(match_.weights.total()), profile.format)});

        if (options_.failUnder && match_.weights.total() > 0)
            document_.add(Paragraph{formatv("Gate {0}: {1}.",
                                            passesGate(match_, *options_.failUnder) ? "passed" : "FAILED",
                                            describeGate(match_, *options_.failUnder))});
        if (const llvm::StringRef reason = whyNotMatchable(profile, match_.kind); !reason.empty())
            document_.add(Paragraph{formatv("It is shown by itself: {0}.", reason)});
        if (figures_.notGiven.weight > 0)
            document_.add(Paragraph{formatv("The given IR is only part of the profiled program: at least {0} "
                                            "with {1} of the weight belong to "
                                            "units that were not given.",
                                            formatAmount(figures_.notGiven.count, "function"),
                                            share(figures_.notGiven.weight))});
        for (const ProfileKind other : profile.kinds())
            if (other != match_.kind)
                document_.add(Paragraph{formatv("The file has another layer, which --kind {0} reports: {1}.",
                                                kindName(other), describeKind(other))});
    }

    void addWeights() {
        Table table = {{{"State"}, {"Weight", number}, {"Share", number}, {"Functions", number}, {""}}};
        for (const State state : weightedStates) {
            const std::uint64_t weight = match_.weights[state];
            const auto functions = llvm::count_if(
                match_.functions, [&](const auto& function) { return function->state == state; });
            if (weight > 0 || functions > 0 || state == State::Matched)
                table.rows.push_back(
                    {{stateName(state).str(), formatCount(weight), share(weight), formatCount(functions),
                      barOf(shareOf(weight, match_.weights.total()))}});
        }
        table.rows.push_back({{"total", formatCount(match_.weights.total()), "",
                               formatCount(figures_.profiled.count), weightUnit(match_.kind).str()}});
        document_.add(std::move(table));
        document_.add(Paragraph{formatv("Code: {0}, with {1} that the profile does not know. Profile: {2}.",
                                        formatAmount(match_.program->units().size(), "unit"),
                                        formatAmount(figures_.unprofiledFunctions, "function"),
                                        match_.profile->format)});
    }

    void addFindings() {
        if (!report_.diagnoses.empty())
            document_.add(Heading{"Findings"});
        for (const Diagnosis& diagnosis : report_.diagnoses) {
            const std::string stake =
                diagnosis.weight == 0 ? "" : formatv(" ({0} of the weight)", share(diagnosis.weight)).str();
            document_.add(Item{formatv("[{0}]{1} {2}", diagnosis.id, stake, diagnosis.message),
                               "Remedy: " + diagnosis.remedy});
        }
    }

    void addLosses() {
        const std::size_t losers = llvm::count_if(
            match_.functions, [](const auto& function) { return function->weights.lost() > 0; });
        Table table = {{{"Lost", number}, {"Share", number}, {"State"}, {"Function"}}, "Cause"};
        for (const FunctionId id : worstFunctions(match_, rowsOf(losers))) {
            const FunctionMatch& function = match_[id];
            table.rows.push_back({{formatCount(function.weights.lost()), share(function.weights.lost()),
                                   stateName(function.state).str(), describe(function)},
                                  function.cause.str()});
        }
        addTable("Costliest losses", losers, std::move(table));
    }

    void addHeaviest() {
        std::size_t available = figures_.profiled.count;
        Table table = {{{"Weight", number}, {"Share", number}, {"Function"}}};
        for (const FunctionId id : worstFunctions(match_, rowsOf(available)))
            table.rows.push_back({{formatCount(match_[id].weights.total()), share(match_[id].weights.total()),
                                   describe(match_[id])}});
        // The match of a large profile by itself holds only the heaviest records.
        if (match_.kind == ProfileKind::Instr || match_.kind == ProfileKind::CsInstr)
            available = recordsOf(*match_.profile, match_.kind).size();
        addTable("Heaviest functions", available, std::move(table));
    }

    void addTable(llvm::StringRef heading, std::size_t available, Table table) {
        if (table.rows.empty())
            return;
        addHeading(heading, available);
        document_.add(std::move(table));
    }

    void addContexts() {
        if (match_.allocations.empty())
            return;
        const auto isLost = [](const AllocationMatch& context) { return context.state != State::Matched; };
        const std::size_t lost = llvm::count_if(match_.allocations, isLost);
        Table table = {{{"Bytes", number}, {"Share", number}, {"Class"}, {"First frame that fails"}},
                       "Cause"};
        for (const AllocationId id : worstAllocations(match_, rowsOf(lost))) {
            const AllocationMatch& context = match_[id];
            const std::uint64_t bytes = context.info[MemField::TotalSize];
            const std::uint32_t frame = context.failingFrame.value_or(0);
            table.rows.push_back({{formatCount(bytes), share(bytes), hintName(context.hint).str(),
                                   formatv("#{0} {1}", frame, describe(context.frames[frame]))},
                                  context.cause.str()});
        }
        addTable("Unmatched allocation contexts", lost, std::move(table));
        addHints();
    }

    void addHints() {
        std::map<AllocationHint, Tally> sites;
        for (const std::shared_ptr<const FunctionMatch>& function : match_.functions)
            for (const SiteMatch& site : function->sites)
                if (site.hint != AllocationHint::None)
                    sites[site.hint].add(site.weight);
        Table table = {{{"Hint"}, {"Allocation sites", number}, {"Bytes", number}}};
        for (const auto& [hint, tally] : sites)
            table.rows.push_back(
                {{hintName(hint).str(), formatCount(tally.count), formatCount(tally.weight)}});
        addTable("Hints that the compiler attaches", 0, std::move(table));
    }

    void addStaleness() {
        const SalvageEffect& salvage = match_.salvage;
        if (!isSampleKind(match_.kind) && salvage.saved + salvage.wouldSave + salvage.wouldLose == 0)
            return;
        document_.add(Heading{"Staleness"});
        if (match_.program->stage() == Stage::Probes)
            document_.add(
                Item{formatv("Functions with a wrong checksum: {0:N} of {1:N}, with {2} ({3}).",
                             figures_.wrongChecksums.count, figures_.profiled.count,
                             amount(figures_.wrongChecksums.weight), share(figures_.wrongChecksums.weight))});
        if (isSampleKind(match_.kind))
            document_.add(Item{
                formatv("Mismatched call sites: {0:N} of {1:N}, with {2:N} of {3:N} call-site samples ({4}).",
                        figures_.lostCallSites.count, figures_.callSites.count, figures_.lostCallSites.weight,
                        figures_.callSites.weight,
                        formatPercent(shareOf(figures_.lostCallSites.weight, figures_.callSites.weight)))});
        if (salvage.saved > 0)
            document_.add(Item{formatv("LLVM's salvage is on, and saves {0} ({1}), which count as matched.",
                                       amount(salvage.saved), share(salvage.saved))});
        if (salvage.wouldSave + salvage.wouldLose > 0)
            document_.add(
                Item{formatv("LLVM's salvage (-mllvm -{0}salvage-stale-profile) would recover {1} ({2}), and "
                             "lose {3} ({4}).",
                             isSampleKind(match_.kind) ? "" : "memprof-", amount(salvage.wouldSave),
                             share(salvage.wouldSave), amount(salvage.wouldLose), share(salvage.wouldLose))});
        Table table = {{{"Figure"}, {"Value", number}}};
        for (const auto& [name, value] : match_.llvmStats)
            table.rows.push_back({{name, formatCount(value)}});
        addTable("LLVM's own figures (llvm_stats)", 0, std::move(table));
    }

    void addWrongHints() {
        const std::vector<WrongHint> hints = findWrongHints(match_, match_.options.misexpectTolerance);
        Table table = {{{"Wrong", number}, {"Executions", number}, {"Right", number}, {"Hint in"}}};
        for (const WrongHint& hint : llvm::ArrayRef(hints).take_front(rowsOf(hints.size())))
            table.rows.push_back(
                {{formatCount(hint.wrong), formatCount(hint.executions),
                  formatPercent(1 - shareOf(hint.wrong, hint.executions)),
                  describe(match_[hint.function].name, match_[hint.function].guid, hint.position)}});
        addTable("Wrong branch hints", hints.size(), std::move(table));
    }

    void addUnusedDecisions() {
        if (!report_.recovery->unusedDecisions.empty())
            document_.add(Heading{"Decisions that no longer apply"});
        for (const UnusedDecision& decision : report_.recovery->unusedDecisions)
            document_.add(Item{demangle(decision.key.record) + ": " + decision.reason});
    }

    Document& document_;
    const Report& report_;
    const Match& match_;
    const ReportOptions& options_;
    const Figures figures_;
};

} // namespace

Document compose(llvm::ArrayRef<Report> reports, const ReportOptions& options) {
    Document document;
    for (const Report& report : reports) {
        Composer(document, report, options).addAll();
        const Program* program = report.match().program.get();
        if (!program || program->failedUnits().empty())
            continue;
        document.add(Heading{"Units that failed, whose functions count as absent"});
        for (const FailedUnit& unit : program->failedUnits())
            document.add(Item{unit.error});
    }
    return document;
}

} // namespace pgolens
