#pragma once

#include "core/program/Function.h"

namespace pgolens {

/// A function's reachable blocks in an order where each loop is one run that starts with its head, and every
/// edge but those that close a loop leads forwards.
struct LoopOrder {
    explicit LoopOrder(const Function& function);

    bool closesLoop(const Edge& edge) const { return ranks[edge.from.index()] >= ranks[edge.to.index()]; }
    /// Whether it leaves the innermost loop around its block.
    bool leavesLoop(const Edge& edge) const;

    std::vector<BlockId> blocks;
    /// By `BlockId`: its index in `blocks`.
    std::vector<std::uint32_t> ranks;
    /// By `BlockId`: the head of the innermost loop that holds it; none outside loops.
    std::vector<BlockId> heads;
    /// Runs of `blocks`, in the order of their ends, inner loops first.
    std::vector<Span> loops;
    /// By `BlockId` of a loop's head: its run of `blocks`, and how many edges leave it from its own blocks.
    std::vector<Span> runs;
    std::vector<std::uint32_t> exitCounts;
    /// By `BlockId`: the edges from reachable blocks that lead to it.
    std::vector<std::vector<EdgeId>> incoming;
};

} // namespace pgolens
