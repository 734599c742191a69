#include "core/report/Explanation.h"

#include "core/report/Document.h"
#include "core/report/Page.h"
#include "core/support/Demangle.h"
#include "core/support/Format.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <string>

namespace pgolens {
namespace {

using Table = Document::Table;

bool isCalled(Name symbol, llvm::StringRef name) {
    if (symbol.empty())
        return false;
    if (symbol.text() == name || splitKey(symbol.text()).symbol == name || demangle(symbol.text()) == name)
        return true;
    const std::string folded = foldedName(splitKey(symbol.text()).symbol);
    llvm::StringRef plain = folded;
    plain.consume_back("<…>");
    return folded == name || plain == name || plain.ends_with("::" + name.str());
}

const Proposal* proposalOf(const Recovery& recovery, FunctionId function) {
    const auto found =
        llvm::find_if(recovery.proposals, [&](const Proposal& each) { return each.function == function; });
    return found == recovery.proposals.end() ? nullptr : &*found;
}

std::string describe(const Part& part) {
    return part.position.line == 0 ? part.label
                                   : llvm::formatv("line {0}, {1}", part.position.line, part.label).str();
}

std::string describeFate(const FunctionMatch& function, const Proposal* proposal) {
    if (!proposal)
        return function.weights.total() > 0  ? "The compiler takes its record."
               : function.repair.total() > 0 ? "It has no counts of its own, so repair works them out."
                                             : "It has no counts, and repair gives it none.";
    const std::string evidence = proposal->evidence.empty() ? "the same name" : proposal->evidence;
    if (proposal->newName.empty())
        return "Its record has no place: " + evidence + ".";
    return llvm::formatv("Its record {0} to {1}, with a confidence of {2}: {3}.",
                         proposal->applied ? "goes" : "is not moved", demangle(proposal->newName.text()),
                         formatPercent(proposal->confidence), evidence);
}

void addToday(const Comparison& comparison, Document& document) {
    std::vector<const PartPair*> pairs(comparison.after.size());
    for (const PartPair& pair : comparison.pairs)
        pairs[pair.after] = &pair;
    Table table = {{{"Count", numeric}, {"Is"}, {"Today"}}, "Evidence"};
    for (const auto [part, pair] : llvm::zip_equal(comparison.after, pairs)) {
        std::string evidence = "no partner in its trained version";
        if (pair)
            evidence =
                llvm::formatv("was {0}, with count {1}: {2} ({3})", describe(comparison.before[pair->before]),
                              formatCount(comparison.before[pair->before].count), pair->evidence,
                              formatPercent(pair->confidence));
        table.rows.push_back(
            {{formatCount(part.count), part.isEstimated ? "estimated" : "measured", describe(part)},
             evidence + (part.rule.empty() ? "" : "; rule: " + part.rule)});
    }
    if (!table.rows.empty())
        document.add(std::move(table));
}

void addUnpaired(const Comparison& comparison, Document& document) {
    std::vector<bool> isPaired(comparison.before.size());
    for (const PartPair& pair : comparison.pairs)
        isPaired[pair.before] = true;
    Table table = {{{"Count", numeric}, {"Trained, and without a partner in this function"}}};
    for (const auto [index, part] : llvm::enumerate(comparison.before))
        if (!isPaired[index])
            table.rows.push_back({{formatCount(part.count), describe(part)}});
    if (!table.rows.empty())
        document.add(std::move(table));
}

} // namespace

std::string describeEstimates(const Match& match) {
    const double estimated = match.repair.estimatedShare();
    return llvm::formatv("In the repaired profile, {0} of the weight is measured and {1} is estimated.",
                         formatPercent(1 - estimated), formatPercent(estimated));
}

std::vector<FunctionId> functionsCalled(const Recovery& recovery, llvm::StringRef name) {
    std::vector<FunctionId> functions;
    for (const auto [index, function] : llvm::enumerate(recovery.match->functions))
        if (isCalled(function->name, name) || std::to_string(function->guid) == name ||
            (function->code && isCalled(function->code->name, name)))
            functions.emplace_back(index);
    for (const Proposal& proposal : recovery.proposals)
        if (isCalled(proposal.newName, name) && !llvm::is_contained(functions, proposal.function))
            functions.push_back(proposal.function);
    // Under its new name, a renamed function is listed once more, without counts.
    const auto isEmpty = [&](FunctionId id) {
        return (*recovery.match)[id].weights.total() == 0 && (*recovery.match)[id].repair.total() == 0;
    };
    if (!llvm::all_of(functions, isEmpty))
        std::erase_if(functions, isEmpty);
    return functions;
}

void writeExplanation(const Recoverer& recoverer, const Recovery& recovery, FunctionId id,
                      const Decisions& decisions, const RecoveryOptions& options, llvm::raw_ostream& out) {
    const FunctionMatch& function = (*recovery.match)[id];
    const Proposal* proposal = proposalOf(recovery, id);
    Document document;
    document.add(Document::Title{describePlace(function.name, function.guid, function.position)});
    document.add(Document::Paragraph{llvm::formatv(
        "{0} In the repaired profile it has {1} {2} that were measured, and {3} that are estimated.",
        describeFate(function, proposal), formatCount(function.repair.measured),
        weightUnit(recovery.match->kind), formatCount(function.repair.estimated))});
    const Comparison comparison = recoverer.compare(
        proposal ? *proposal : Proposal{.function = id, .after = function.code}, decisions, options);
    addToday(comparison, document);
    addUnpaired(comparison, document);
    out << '\n';
    writeText(document, out);
}

} // namespace pgolens
