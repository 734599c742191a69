#include "core/match/instr/FrontEndCounts.h"

#include "core/match/instr/FlowSolver.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <map>

// The front end counts the blocks that begin a region of the source, such as a loop's body. Conservation of
// flow gives nearly all other counts. What it leaves open is settled in this order: the ways out of shared
// clean-up code, from the blocks that enter it; exceptions, which are taken to be rare; the rest, by static
// estimates.
namespace pgolens {
namespace {

using ExitSources = std::map<EdgeId, llvm::SmallVector<BlockId, 2>>;

std::optional<std::uint64_t> sumOf(llvm::ArrayRef<BlockId> blocks, const FlowSolver& solver) {
    std::uint64_t sum = 0;
    for (const BlockId block : blocks) {
        const std::optional<std::uint64_t> count = solver.countOf(block);
        if (!count)
            return std::nullopt;
        sum = llvm::SaturatingAdd(sum, *count);
    }
    return sum;
}

/// The edge's share of what is left for the unknown edges of its block.
std::uint64_t estimate(const Function& function, EdgeId id, const FlowSolver& solver) {
    const BlockId from = function[id].from;
    double open = 0;
    for (std::uint32_t other = id.index(); other < function[from].edges.end; ++other)
        open += solver.isKnown(EdgeId(other)) ? 0 : function.edges[other].probability;
    const long double share = open > 0 ? std::min(1.0, function[id].probability / open) : 0;
    return static_cast<std::uint64_t>(share * solver.restOf(from));
}

/// Goes in layout order, in which the ways into clean-up code come before it.
void settleOpenEdges(const Function& function, FlowSolver& solver, bool mayEstimate) {
    ExitSources exits;
    for (const CleanupExit& exit : function.cleanupExits)
        exits[exit.edge].push_back(exit.source);
    for (const auto [index, edge] : llvm::enumerate(function.edges)) {
        const EdgeId id(index);
        if (solver.isKnown(id) || !edge.from)
            continue;
        std::optional<std::uint64_t> count;
        if (const auto sources = exits.find(id); sources != exits.end())
            count = sumOf(sources->second, solver);
        else if (edge.to && function[edge.to].isLandingPad)
            count = 0;
        if (!count && !mayEstimate)
            continue;
        solver.setEdge(id, count ? *count : estimate(function, id, solver));
        solver.propagate();
    }
}

} // namespace

FlowCounts spreadFrontEndCounters(const Function& function, llvm::ArrayRef<std::uint64_t> counters) {
    // A counter that several places add to says nothing of any one of them.
    std::vector<std::uint32_t> places(counters.size());
    for (const Increment& increment : function.increments)
        ++places[increment.counter];
    FlowSolver solver(function);
    std::vector<std::uint64_t> selects(function.selects.size());
    for (const Increment& increment : function.increments) {
        if (places[increment.counter] != 1)
            continue;
        if (increment.select)
            selects[increment.select.index()] = counters[increment.counter];
        else
            solver.setBlock(increment.block, counters[increment.counter]);
    }
    solver.propagate();
    settleOpenEdges(function, solver, /*mayEstimate=*/false);
    settleOpenEdges(function, solver, /*mayEstimate=*/true);

    FlowCounts counts = std::move(solver).take();
    counts.selects = std::move(selects);
    counts.entry = counters.front();
    return counts;
}

std::vector<std::uint64_t> gatherFrontEndCounters(const Function& function, const FlowCounts& counts) {
    std::vector<std::uint64_t> counters(function.frontEndCounters);
    for (const auto& [counter, block, select] : function.increments)
        counters[counter] = llvm::SaturatingAdd(counters[counter], select ? counts.selects[select.index()]
                                                                          : counts.blocks[block.index()]);
    return counters;
}

} // namespace pgolens
