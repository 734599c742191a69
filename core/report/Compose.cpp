#include "core/report/Page.h"
#include "core/report/Writers.h"
#include "core/support/Demangle.h"
#include "core/support/Format.h"

#include <llvm/Support/FormatVariadic.h>

#include <cmath>

namespace pgolens {
namespace {

using llvm::formatv;
using Heading = Document::Heading;
using Item = Document::Item;
using Paragraph = Document::Paragraph;
using Table = Document::Table;

std::string describe(const FunctionMatch& function) {
    return describePlace(function.name, function.guid, function.position);
}

std::string barOf(double share) {
    constexpr double fullLength = 20;
    std::string bar;
    for (long cell = 0; cell < std::lround(share * fullLength); ++cell)
        bar += "█";
    return bar;
}

/// "Samples"
std::string weightTitle(const Match& match) {
    const llvm::StringRef unit = weightUnit(match.kind);
    return unit.take_front().upper() + unit.drop_front().str();
}

void addWeights(const Page& page) {
    constexpr std::array<const char*, weightedStates.size()> meanings = {
        "the compiler uses it", "lost, but repair wins it back", "used, but on the wrong code",
        "lost: it does not fit the code", "lost: no function has its name"};
    const Weights& weights = page.match.weights;
    std::map<State, std::uint64_t> functionsIn = page.figures.functions;
    Table table = {{{"State"},
                    {"Meaning"},
                    {"Functions", numeric},
                    {weightTitle(page.match), numeric},
                    {"Share", numeric},
                    {""}}};
    for (const auto [state, meaning] : llvm::zip_equal(weightedStates, meanings)) {
        const std::uint64_t weight = weights[state];
        const std::uint64_t functions = functionsIn[state];
        if (weight > 0 || functions > 0 || state == State::Matched)
            table.rows.push_back(
                {{stateName(state).str(), meaning, formatCount(functions), formatCount(weight),
                  page.share(weight), barOf(shareOf(weight, weights.total()))}});
    }
    table.rows.push_back(
        {{"total", "", formatCount(page.figures.profiled.count), formatCount(weights.total()), "", ""}});
    page.document.add(std::move(table));

    std::string code = "The code has " + formatAmount(page.match.program->units().size(), "unit");
    if (const std::uint64_t unprofiled = functionsIn[State::Unprofiled])
        code += ", and " + formatAmount(unprofiled, "function") + " that the profile does not know";
    page.document.add(Paragraph{code + "."});
    if (weights[State::Recovered] > 0 || weights[State::Suspect] > 0)
        page.document.add(
            Paragraph{"To write the repaired profile, run pgolens repair on the same inputs, with -o FILE."});
}

void addSummary(const Page& page) {
    const Match& match = page.match;
    const Profile& profile = *match.profile;
    Document& document = page.document;
    document.add(Document::Title{formatv("{0}: {1}", profile.path, describeKind(match.kind))});
    document.add(Paragraph{page.report.health});
    if (const std::optional<double> gate = page.options.failUnder;
        gate && isCompared(match) && match.weights.total() > 0)
        document.add(Paragraph{formatv("Gate {0}: {1}.", passesGate(page.report, *gate) ? "passed" : "FAILED",
                                       describeGate(page.report, *gate))});
    if (const std::optional<double> most = page.options.failEstimatedOver; most && isCompared(match))
        document.add(Paragraph{formatv("Gate on estimates {0}: {1}.",
                                       passesEstimateGate(page.report, *most) ? "passed" : "FAILED",
                                       describeEstimateGate(page.report, *most))});
    if (isCompared(match))
        addWeights(page);
    else
        document.add(
            Paragraph{formatv("It holds {0} ({1}).", page.amount(match.weights.total()), profile.format)});

    if (const llvm::StringRef reason = whyNotMatchable(match); !reason.empty())
        document.add(Paragraph{formatv("It is shown by itself: {0}.", reason)});
    if (const Tally& notGiven = page.figures.notGiven; notGiven.weight > 0)
        document.add(Paragraph{
            formatv("The given IR is only part of the profiled program: at least {0} of the weight, in {1}, "
                    "is of units that were not given.",
                    page.share(notGiven.weight), formatAmount(notGiven.count, "function"))});
    for (const ProfileKind other : profile.kinds())
        if (other != match.kind && other != match.traits().earlierLayer &&
            !(page.report.csLayer && traitsOf(other).earlierLayer))
            document.add(Paragraph{formatv("The file has another layer, which --kind {0} reports: {1}.",
                                           kindName(other), describeKind(other))});
}

void addFailedUnits(const Page& page) {
    if (!page.match.program || page.match.program->failedUnits().empty())
        return;
    const llvm::ArrayRef<FailedUnit> units = page.match.program->failedUnits();
    page.document.add(Heading{formatAmount(units.size(), "unit failed, so its", "units failed, so their") +
                              " functions count as absent"});
    for (const FailedUnit& unit : units.take_front(page.rowsOf(units.size())))
        page.document.add(Item{unit.error});
}

void addFindings(const Page& page) {
    if (!page.report.diagnoses.empty())
        page.document.add(Heading{"Findings"});
    for (const Diagnosis& diagnosis : page.report.diagnoses) {
        const std::string stake =
            diagnosis.weight == 0 ? "" : formatv(" ({0} of the weight)", page.share(diagnosis.weight)).str();
        page.document.add(Item{formatv("[{0}]{1} {2}", diagnosis.id, stake, diagnosis.message),
                               "Remedy: " + diagnosis.remedy});
    }
}

void addLosses(const Page& page) {
    const Match& match = page.match;
    const std::size_t losers =
        llvm::count_if(match.functions, [](const auto& function) { return function->weights.lost() > 0; });
    Table table = {{{"Lost", numeric}, {"Share", numeric}, {"State"}, {"Function"}}, "Cause"};
    for (const FunctionId id : worstFunctions(match, page.rowsOf(losers))) {
        const FunctionMatch& function = match[id];
        table.rows.push_back({{formatCount(function.weights.lost()), page.share(function.weights.lost()),
                               stateName(function.state).str(), describe(function)},
                              function.cause.str()});
    }
    page.addTable("Costliest losses", std::move(table), losers);
}

void addHeaviest(const Page& page) {
    const Match& match = page.match;
    std::size_t available = page.figures.profiled.count;
    Table table = {{{weightTitle(match), numeric}, {"Share", numeric}, {"Function"}}};
    for (const FunctionId id : worstFunctions(match, page.rowsOf(available)))
        table.rows.push_back({{formatCount(match[id].weights.total()), page.share(match[id].weights.total()),
                               describe(match[id])}});
    // The match of a large profile by itself holds only the heaviest records.
    if (match.traits().countsBlocks)
        available = recordsOf(*match.profile, match.kind).size();
    page.addTable("Heaviest functions", std::move(table), available);
}

void addWrongHints(const Page& page) {
    const llvm::ArrayRef<WrongHint> hints = page.report.wrongHints;
    Table table = {{{"Wrong", numeric}, {"Executions", numeric}, {"Right", numeric}, {"Hint in"}}};
    for (const WrongHint& hint : hints.take_front(page.rowsOf(hints.size()))) {
        const FunctionMatch& function = page.match[hint.function];
        table.rows.push_back({{formatCount(hint.wrong), formatCount(hint.executions),
                               formatPercent(1 - shareOf(hint.wrong, hint.executions)),
                               describePlace(function.name, function.guid, hint.position) +
                                   (hint.isEstimated ? ", estimated" : "")}});
    }
    page.addTable("Wrong hints: each __builtin_expect or [[likely]] that the profile contradicts",
                  std::move(table), hints.size());
}

void addUnusedDecisions(const Page& page) {
    if (!page.report.recovery->unusedDecisions.empty())
        page.document.add(Heading{"Decisions that no longer apply"});
    for (const UnusedDecision& decision : page.report.recovery->unusedDecisions)
        page.document.add(Item{demangle(decision.key.record) + ": " + decision.reason});
}

void addReport(Document& document, const Report& report, const ReportOptions& options) {
    const Page page = {document, report, options};
    const Match& match = page.match;
    addSummary(page);
    addFailedUnits(page);
    addFindings(page);
    if (isCompared(match) && match.weights.lost() > 0)
        addLosses(page);
    else
        addHeaviest(page);
    if (match.traits().weighsAllocations)
        addMemorySections(page);
    else if (isSampleKind(match.kind) && isCompared(match))
        addSampleSections(page);
    addWrongHints(page);
    addUnusedDecisions(page);
}

} // namespace

Document compose(llvm::ArrayRef<Report> reports, const ReportOptions& options) {
    Document document;
    for (const Report& report : reports) {
        addReport(document, report, options);
        if (report.csLayer)
            addReport(document, *report.csLayer, options);
    }
    return document;
}

} // namespace pgolens
