#pragma once

#include "core/match/instr/FlowCounts.h"

#include <queue>

#include <optional>

namespace pgolens {

/// Works out the counts of blocks and edges from some of them: what enters a block also leaves it.
class FlowSolver {
public:
    explicit FlowSolver(const Function& function);

    /// An edge's count as IR-level instrumentation measures it, which is in a block where it can be.
    void setCounter(EdgeId id, std::uint64_t count);
    /// The edge must still be unknown.
    void setEdge(EdgeId id, std::uint64_t count);
    /// Only before the first `propagate`. A block keeps the first count that it is given.
    void setBlock(BlockId id, std::uint64_t count);

    /// Derives all that follows from what has been set. More may be set afterwards.
    void propagate();

    bool isKnown(EdgeId id) const { return isKnown_[id.index()]; }
    std::optional<std::uint64_t> countOf(BlockId id) const { return nodes_[id.index()].count; }
    /// What the block's unknown edges out have to share; 0 if its own count is unknown.
    std::uint64_t restOf(BlockId id) const;

    /// What is still unknown counts 0. Selects and the entry are not filled in.
    FlowCounts take() &&;

private:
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

    template <typename Visit>
    void forEachEnd(EdgeId id, Visit visit);
    BlockId holderOf(const Edge& edge) const;
    void settle(Node& node);

    const Function& function_;
    std::vector<Node> nodes_;
    std::vector<std::uint64_t> edges_;
    std::vector<bool> isKnown_;
    /// None until the first sweep, which visits every block.
    BlockId sweepAt_;
    std::priority_queue<BlockId> thisSweep_;
    std::priority_queue<BlockId> nextSweep_;
};

} // namespace pgolens
