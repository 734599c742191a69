#include "core/program/FunctionSummary.h"

#include "core/program/storage/Fields.h"
#include "core/program/storage/RowWriter.h"
#include "core/support/MixHash.h"

namespace pgolens {
namespace {

std::uint64_t digestOfCode(const Function& function, bool withStatements) {
    std::uint64_t digest = 1;
    for (const Instruction& instruction : function.instructions) {
        const std::uint32_t statement =
            withStatements && instruction.location ? function[instruction.location].statementHash : 0;
        digest = mixHash(digest, std::uint64_t{statement} << 32 | instruction.detail);
    }
    for (const Edge& edge : function.edges)
        digest = mixHash(digest + edge.caseValue, edge.to.index());
    for (const Site& site : function.sites)
        digest = mixHash(digest, site.callee.hash());
    return digest >> 1;
}

std::uint64_t digestOfCounting(const Function& function, std::uint64_t sourceDigest) {
    RowWriter row;
    row.number(function.selects.size());
    fields::columns(row, function.edges, &Edge::from);
    fields::columns(row, function.sites, &Site::kind, &Site::instruction);
    fields::columns(row, function.counterPlans, &CounterPlan::counted);
    fields::columns(row, function.increments, &Increment::counter, &Increment::block, &Increment::select);
    return mixHash(sourceDigest, row.digest().first);
}

} // namespace

RecordShape recordShapeOf(const Function& function) {
    RecordShape shape = {.frontEndCounters = function.frontEndCounters};
    for (const auto [counters, plan] : llvm::zip_equal(shape.counters, function.counterPlans))
        counters = static_cast<std::uint32_t>(plan.counted.size() + function.selects.size());
    for (const Site& site : function.sites)
        ++shape.sites[static_cast<std::size_t>(site.kind)];
    return shape;
}

FunctionSummary summaryOf(const Function& function) {
    FunctionSummary summary = {function};
    RowWriter row;
    fields::ofHead(row, function);
    fields::ofBody(row, function);
    summary.identity = row.digest();
    summary.codeDigest = digestOfCode(function, /*withStatements=*/false);
    summary.sourceDigest = digestOfCode(function, /*withStatements=*/true);
    summary.countingDigest = digestOfCounting(function, summary.sourceDigest);
    summary.shape = recordShapeOf(function);
    summary.instructions = static_cast<std::uint32_t>(function.instructions.size());
    if (!function.scopes.empty())
        summary.ownScope = function.scopes.front();
    return summary;
}

} // namespace pgolens
