#include "core/match/instr/FlowCounts.h"

#include "core/match/instr/FlowSolver.h"
#include "core/match/instr/FrontEndCounts.h"
#include "core/profile/IndexVersion.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/ErrorHandling.h>

#include <algorithm>
#include <cassert>

namespace pgolens {
namespace {

/// The instrumentation after inlining sets this bit in its hashes.
constexpr std::uint64_t csHashFlag = std::uint64_t(1) << 60;

const CounterPlan& planFor(const Function& function, const InstrProfile& profile) {
    return function.counterPlan(profile.entryFirst, profile.loopEntries);
}

} // namespace

bool hashFits(std::uint64_t hash, const FunctionHead& function, const InstrProfile& profile) {
    // Clang 22 shows only the short form of a hash, but takes the long one from an older index.
    if (profile.hasLongHashes && (hash & shortHashMask) == function.hash)
        return true;
    return hash == (profile.isCoverage ? function.coverageHash : function.hash);
}

bool recordFits(const InstrRecord& record, const FunctionSummary& function, const InstrProfile& profile) {
    return hashFits(record.hash, function, profile) &&
           record.counters.size() == counterCount(function, profile);
}

std::size_t counterCount(const Function& function, const InstrProfile& profile) {
    return profile.isFrontEnd ? function.frontEndCounters
                              : planFor(function, profile).counted.size() + function.selects.size();
}

std::size_t counterCount(const FunctionSummary& function, const InstrProfile& profile) {
    return profile.isFrontEnd
               ? function.shape.frontEndCounters
               : function.shape.counters[Function::planIndex(profile.entryFirst, profile.loopEntries)];
}

bool hasSameCounters(const Function& one, const Function& other, const InstrProfile& profile) {
    const auto placeOf = [](const Increment& increment) {
        return std::tuple(increment.counter, increment.block, increment.select);
    };
    return planFor(one, profile).counted == planFor(other, profile).counted &&
           std::ranges::equal(one.increments, other.increments, {}, placeOf, placeOf);
}

bool hasValueSites(const FunctionHead& function, const InstrProfile& profile, ValueKind kind) {
    if (profile.isFrontEnd)
        return false;
    const bool isAfterInlining = (function.hash & csHashFlag) != 0;
    switch (kind) {
    case ValueKind::IndirectCall:
        return !isAfterInlining;
    case ValueKind::MemOpSize:
        return true;
    case ValueKind::VTable:
        return !isAfterInlining && !profile.vtableNames.empty();
    }
    llvm_unreachable("unknown kind of value");
}

std::vector<std::uint64_t> gatherCounters(const Function& function, const InstrProfile& profile,
                                          const FlowCounts& counts) {
    assert(counts.blocks.size() == function.blocks.size() && counts.edges.size() == function.edges.size() &&
           counts.selects.size() == function.selects.size());
    if (profile.isFrontEnd)
        return gatherFrontEndCounters(function, counts);
    std::vector<std::uint64_t> counters;
    for (const EdgeId edge : planFor(function, profile).counted)
        counters.push_back(counts.edges[edge.index()]);
    llvm::append_range(counters, counts.selects);
    return counters;
}

FlowCounts spreadCounters(const Function& function, const InstrProfile& profile,
                          llvm::ArrayRef<std::uint64_t> counters) {
    if (weightOfCounters(counters) == 0)
        return {std::vector<std::uint64_t>(function.blocks.size()),
                std::vector<std::uint64_t>(function.edges.size()),
                std::vector<std::uint64_t>(function.selects.size())};

    if (profile.isFrontEnd)
        return spreadFrontEndCounters(function, counters);

    const CounterPlan& plan = planFor(function, profile);
    FlowSolver solver(function);
    for (const auto [edge, count] : llvm::zip(plan.counted, counters))
        solver.setCounter(edge, count);
    for (const EdgeId edge : plan.uncountable)
        solver.setEdge(edge, 0);
    solver.propagate();
    FlowCounts counts = std::move(solver).take();

    counts.selects = counters.drop_front(plan.counted.size());
    for (const auto [select, count] : llvm::zip(function.selects, counts.selects))
        counts.blocks[select.block.index()] = std::max(counts.blocks[select.block.index()], count);
    if (llvm::any_of(counts.blocks, [](std::uint64_t count) { return count > 0; }))
        counts.entry = std::max<std::uint64_t>(counts.blocks.front(), 1);
    return counts;
}

} // namespace pgolens
