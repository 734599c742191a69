#include "core/match/instr/FlowSolver.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <cassert>

namespace pgolens {

template <typename Visit>
void FlowSolver::forEachEnd(EdgeId id, Visit visit) {
    const Edge& edge = function_[id];
    if (edge.from)
        visit(edge.from, nodes_[edge.from.index()].out);
    if (edge.to)
        visit(edge.to, nodes_[edge.to.index()].in);
}

FlowSolver::FlowSolver(const Function& function)
    : function_(function), nodes_(function.blocks.size()), edges_(function.edges.size()),
      isKnown_(function.edges.size()) {
    for (std::uint32_t index = 0; index < function.edges.size(); ++index)
        forEachEnd(EdgeId(index), [index](BlockId, Side& side) {
            ++side.edges;
            ++side.unknown;
            side.unknownIndices ^= index;
        });
}

void FlowSolver::setCounter(EdgeId id, std::uint64_t count) {
    const BlockId holder = holderOf(function_[id]);
    if (holder == BlockId(0))
        count = std::max<std::uint64_t>(count, 1);
    if (holder)
        nodes_[holder.index()].count = count;
    setEdge(id, count);
}

void FlowSolver::setEdge(EdgeId id, std::uint64_t count) {
    assert(!isKnown(id));
    edges_[id.index()] = count;
    isKnown_[id.index()] = true;
    forEachEnd(id, [&](BlockId block, Side& side) {
        --side.unknown;
        side.unknownIndices ^= id.index();
        side.knownSum = llvm::SaturatingAdd(side.knownSum, count);
        if (sweepAt_)
            (block < sweepAt_ ? thisSweep_ : nextSweep_).push(block);
    });
}

void FlowSolver::setBlock(BlockId id, std::uint64_t count) {
    assert(!sweepAt_);
    if (!nodes_[id.index()].count)
        nodes_[id.index()].count = count;
}

// LLVM sweeps all blocks backwards until nothing changes, and with inconsistent counters that order decides.
// This keeps the order, but visits only blocks that have news.
void FlowSolver::propagate() {
    for (std::size_t index = 0; !sweepAt_ && index < nodes_.size(); ++index)
        thisSweep_.emplace(index);
    for (; !thisSweep_.empty() || !nextSweep_.empty(); std::swap(thisSweep_, nextSweep_))
        while (!thisSweep_.empty()) {
            sweepAt_ = thisSweep_.top();
            thisSweep_.pop();
            settle(nodes_[sweepAt_.index()]);
        }
}

std::uint64_t FlowSolver::restOf(BlockId id) const {
    const Node& node = nodes_[id.index()];
    return node.count ? *node.count - std::min(*node.count, node.out.knownSum) : 0;
}

FlowCounts FlowSolver::take() && {
    FlowCounts counts = {.edges = std::move(edges_)};
    counts.blocks.reserve(nodes_.size());
    for (const Node& node : nodes_)
        counts.blocks.push_back(node.count.value_or(0));
    return counts;
}

/// The block that holds an edge's counter; none where the edge is split for it.
BlockId FlowSolver::holderOf(const Edge& edge) const {
    if (edge.from && nodes_[edge.from.index()].out.edges == 1)
        return edge.from;
    return edge.to && nodes_[edge.to.index()].in.edges == 1 ? edge.to : BlockId();
}

void FlowSolver::settle(Node& node) {
    for (const Side* side : {&node.out, &node.in})
        if (!node.count && side->unknown == 0)
            node.count = side->knownSum;
    for (const Side* side : {&node.out, &node.in})
        if (node.count && side->unknown == 1)
            setEdge(EdgeId(side->unknownIndices), *node.count - std::min(*node.count, side->knownSum));
}

} // namespace pgolens
