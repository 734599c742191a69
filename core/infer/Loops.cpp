#include "core/infer/Loops.h"

#include "core/infer/Flow.h"

namespace pgolens {
namespace {

/// For each block, the head of the innermost loop around it; for a head, that of the next loop out.
/// Sets `order.heads` for the heads themselves.
std::vector<BlockId> nestLoops(const Function& function, LoopOrder& order) {
    std::vector<BlockId> parents(function.blocks.size());
    // Shortcuts from a block to the outermost head that is known so far.
    std::vector<BlockId> outer(function.blocks.size());
    const auto outermost = [&outer](BlockId block) {
        BlockId top = block;
        while (outer[top.index()])
            top = outer[top.index()];
        while (block != top)
            block = std::exchange(outer[block.index()], top);
        return top;
    };
    for (const BlockId head : llvm::reverse(order.blocks)) {
        std::vector<BlockId> pending;
        for (const EdgeId edge : order.incoming[head.index()])
            if (order.closesLoop(function[edge]))
                pending.push_back(function[edge].from);
        if (!pending.empty())
            order.heads[head.index()] = head;
        while (!pending.empty()) {
            const BlockId block = outermost(pending.back());
            pending.pop_back();
            // A block before the head is another way into the loop.
            if (order.ranks[block.index()] <= order.ranks[head.index()])
                continue;
            parents[block.index()] = outer[block.index()] = head;
            for (const EdgeId edge : order.incoming[block.index()])
                pending.push_back(function[edge].from);
        }
    }
    return parents;
}

} // namespace

LoopOrder::LoopOrder(const Function& function)
    : blocks(forwardOrder(function)), ranks(function.blocks.size()), heads(function.blocks.size()),
      incoming(function.blocks.size()) {
    for (const auto [rank, block] : llvm::enumerate(blocks)) {
        ranks[block.index()] = static_cast<std::uint32_t>(rank);
        for (std::uint32_t index = function[block].edges.begin; index < function[block].edges.end; ++index)
            if (const BlockId to = function.edges[index].to)
                incoming[to.index()].emplace_back(index);
    }
    const std::vector<BlockId> parents = nestLoops(function, *this);

    std::vector<std::uint32_t> sizes(function.blocks.size(), 1);
    for (const BlockId block : llvm::reverse(blocks))
        if (const BlockId parent = parents[block.index()])
            sizes[parent.index()] += sizes[block.index()];
    // Each block takes the next free run of its loop.
    std::vector<std::uint32_t> nextRanks(function.blocks.size());
    std::uint32_t nextOutsideLoops = 0;
    for (const BlockId block : std::vector(blocks)) {
        const BlockId parent = parents[block.index()];
        std::uint32_t& next = parent ? nextRanks[parent.index()] : nextOutsideLoops;
        const std::uint32_t rank = std::exchange(next, next + sizes[block.index()]);
        ranks[block.index()] = rank;
        blocks[rank] = block;
        nextRanks[block.index()] = rank + 1;
        if (heads[block.index()])
            loops.push_back({rank, next});
        else
            heads[block.index()] = parent;
    }
    std::ranges::sort(loops, {}, [](Span loop) { return std::pair(loop.end, loop.size()); });

    runs.resize(function.blocks.size());
    for (const Span loop : loops)
        runs[blocks[loop.begin].index()] = loop;
    exitCounts.resize(function.blocks.size());
    for (const Edge& edge : function.edges)
        if (leavesLoop(edge))
            ++exitCounts[heads[edge.from.index()].index()];
}

bool LoopOrder::leavesLoop(const Edge& edge) const {
    if (!edge.from || !edge.to || !heads[edge.from.index()])
        return false;
    const Span run = runs[heads[edge.from.index()].index()];
    return ranks[edge.to.index()] < run.begin || ranks[edge.to.index()] >= run.end;
}

} // namespace pgolens
