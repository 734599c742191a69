#include "core/match/instr/FlowCounts.h"

#include <llvm/Support/MathExtras.h>

#include <queue>

#include <optional>

namespace pgolens {
namespace {

/// The edges into a block, or those out of it.
struct Side {
    std::uint32_t edges = 0;
    std::uint32_t unknown = 0;
    /// The XOR of the unknown edges' indices, which names the last of them.
    std::uint32_t unknownIndices = 0;
    std::uint64_t knownSum = 0;
};

struct Node {
    Side in;
    Side out;
    std::optional<std::uint64_t> count;
};

class FlowSolver {
public:
    explicit FlowSolver(const Function& function)
        : function_(function), nodes_(function.blocks.size()), edges_(function.edges.size()) {
        for (std::uint32_t index = 0; index < function.edges.size(); ++index)
            forEachEnd(EdgeId(index), [index](BlockId, Side& side) {
                ++side.edges;
                ++side.unknown;
                side.unknownIndices ^= index;
            });
    }

    void setCounter(EdgeId id, std::uint64_t count) {
        const BlockId holder = holderOf(function_[id]);
        if (holder == BlockId(0))
            count = std::max<std::uint64_t>(count, 1);
        if (holder)
            nodes_[holder.index()].count = count;
        setEdge(id, count);
    }

    void setEdge(EdgeId id, std::uint64_t count) {
        edges_[id.index()] = count;
        forEachEnd(id, [&](BlockId block, Side& side) {
            --side.unknown;
            side.unknownIndices ^= id.index();
            side.knownSum = llvm::SaturatingAdd(side.knownSum, count);
            if (sweepAt_)
                (block < sweepAt_ ? thisSweep_ : nextSweep_).push(block);
        });
    }

    /// LLVM sweeps all blocks backwards until nothing changes, and with inconsistent counters that order
    /// decides. This keeps the order, but visits only blocks that have news.
    FlowCounts solve() && {
        for (std::size_t index = 0; index < nodes_.size(); ++index)
            thisSweep_.emplace(index);
        for (; !thisSweep_.empty(); std::swap(thisSweep_, nextSweep_))
            while (!thisSweep_.empty()) {
                sweepAt_ = thisSweep_.top();
                thisSweep_.pop();
                settle(nodes_[sweepAt_.index()]);
            }
        FlowCounts counts = {.edges = std::move(edges_)};
        counts.blocks.reserve(nodes_.size());
        for (const Node& node : nodes_)
            counts.blocks.push_back(node.count.value_or(0));
        return counts;
    }

private:
    template <typename Visit>
    void forEachEnd(EdgeId id, Visit visit) {
        const Edge& edge = function_[id];
        if (edge.from)
            visit(edge.from, nodes_[edge.from.index()].out);
        if (edge.to)
            visit(edge.to, nodes_[edge.to.index()].in);
    }

    /// The block that holds an edge's counter; none where the edge is split for it.
    BlockId holderOf(const Edge& edge) const {
        if (edge.from && nodes_[edge.from.index()].out.edges == 1)
            return edge.from;
        return edge.to && nodes_[edge.to.index()].in.edges == 1 ? edge.to : BlockId();
    }

    void settle(Node& node) {
        for (const Side* side : {&node.out, &node.in})
            if (!node.count && side->unknown == 0)
                node.count = side->knownSum;
        for (const Side* side : {&node.out, &node.in})
            if (node.count && side->unknown == 1)
                setEdge(EdgeId(side->unknownIndices), *node.count - std::min(*node.count, side->knownSum));
    }

    const Function& function_;
    std::vector<Node> nodes_;
    std::vector<std::uint64_t> edges_;
    BlockId sweepAt_;
    std::priority_queue<BlockId> thisSweep_;
    std::priority_queue<BlockId> nextSweep_;
};

} // namespace

std::size_t counterCount(const Function& function, const InstrProfile& profile) {
    return function.counterPlan(profile.entryFirst, profile.loopEntries).counted.size() +
           function.selects.size();
}

FlowCounts spreadCounters(const Function& function, const InstrProfile& profile,
                          llvm::ArrayRef<std::uint64_t> counters) {
    if (weightOfCounters(counters) == 0)
        return {std::vector<std::uint64_t>(function.blocks.size()),
                std::vector<std::uint64_t>(function.edges.size()),
                std::vector<std::uint64_t>(function.selects.size())};

    const CounterPlan& plan = function.counterPlan(profile.entryFirst, profile.loopEntries);
    FlowSolver solver(function);
    for (const auto [edge, count] : llvm::zip(plan.counted, counters))
        solver.setCounter(edge, count);
    for (const EdgeId edge : plan.uncountable)
        solver.setEdge(edge, 0);
    FlowCounts counts = std::move(solver).solve();

    counts.selects = counters.drop_front(plan.counted.size());
    for (const auto [select, count] : llvm::zip(function.selects, counts.selects))
        counts.blocks[select.block.index()] = std::max(counts.blocks[select.block.index()], count);
    if (llvm::any_of(counts.blocks, [](std::uint64_t count) { return count > 0; }))
        counts.entry = std::max<std::uint64_t>(counts.blocks.front(), 1);
    return counts;
}

} // namespace pgolens
