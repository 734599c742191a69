#include "core/infer/Surroundings.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <functional>

namespace pgolens {
namespace {

/// New code of up to this many instructions is no path of its own: a jump, or setting a result.
constexpr std::uint32_t mostInstructionsOfBypass = 3;
/// The same on the way to a return, which also has room for reporting an error.
constexpr std::uint32_t mostInstructionsOfEarlyReturn = 10;

} // namespace

Surroundings::Surroundings(const Function& function, const PartialFlow& known, const LoopOrder& order)
    : function_(function), known_(known), order_(order), holdsKnownCode_(function.blocks.size()) {
    std::vector<BlockId> ends;
    std::vector<std::uint32_t> knownBefore = {0};
    for (const BlockId block : order.blocks) {
        if (known.blocks[block.index()] || !function.edgesOf(function[block]).front().to)
            ends.push_back(block);
        knownBefore.push_back(knownBefore.back() + (known.blocks[block.index()] ? 1 : 0));
    }
    for (const Span loop : order.loops)
        holdsKnownCode_[order.blocks[loop.begin].index()] = knownBefore[loop.end] > knownBefore[loop.begin];

    reached_[0] = firstReached(ends);
    std::ranges::reverse(ends);
    reached_[1] = firstReached(ends);
    const double entries = static_cast<double>(known.edges.front().value_or(1));
    reached_[2].assign(function.blocks.size(), BlockId());
    for (const BlockId end : ends)
        reached_[2][end.index()] = end;
    std::ranges::stable_sort(ends, std::greater(), [&](BlockId end) { return capacityOf(end, entries); });
    reached_[2] = firstReached(ends);
    std::erase_if(ends, [&](BlockId end) { return known.blocks[end.index()].value_or(0) == 0; });
    reachedRun_ = firstReached(ends);
}

Surroundings::Labels Surroundings::firstReached(llvm::ArrayRef<BlockId> ends) const {
    Labels labels(function_.blocks.size());
    for (const BlockId end : ends) {
        labels[end.index()] = end;
        for (std::vector<BlockId> pending = {end}; !pending.empty();) {
            const BlockId block = pending.back();
            pending.pop_back();
            for (const EdgeId edge : order_.incoming[block.index()])
                if (const BlockId from = function_[edge].from;
                    !known_.blocks[from.index()] && !labels[from.index()]) {
                    labels[from.index()] = end;
                    pending.push_back(from);
                }
        }
    }
    return labels;
}

bool Surroundings::dividesKnownCode(const Block& block) const {
    const llvm::ArrayRef<Edge> edges = function_.edgesOf(block);
    const auto isKnown = [&](BlockId end) { return end && known_.blocks[end.index()]; };
    return llvm::any_of(reached_, [&](const Labels& labels) {
        const BlockId first = labels[edges.front().to.index()];
        return llvm::any_of(edges, [&](const Edge& edge) {
            const BlockId end = labels[edge.to.index()];
            return end != first && (isKnown(end) || isKnown(first));
        });
    });
}

double Surroundings::capacityOf(BlockId block, double entries) const {
    const BlockId end = reached_[2][block.index()];
    if (end && known_.blocks[end.index()])
        return static_cast<double>(*known_.blocks[end.index()]);
    return end && function_[end].terminator == Terminator::Unreachable ? 0 : entries;
}

bool Surroundings::isBypass(BlockId block) const {
    std::uint32_t instructions = 0;
    while (!known_.blocks[block.index()] && instructions <= mostInstructionsOfEarlyReturn) {
        instructions += function_[block].instructions.size();
        const llvm::ArrayRef<Edge> edges = function_.edgesOf(function_[block]);
        if (edges.size() > 1)
            return false;
        if (!edges.front().to)
            break;
        block = edges.front().to;
    }
    return instructions <= (function_[block].terminator == Terminator::Return ? mostInstructionsOfEarlyReturn
                                                                              : mostInstructionsOfBypass);
}

bool Surroundings::isInNewLoop(BlockId block) const {
    const BlockId head = order_.heads[block.index()];
    return head && !holdsKnownCode_[head.index()];
}

} // namespace pgolens
