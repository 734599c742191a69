#include "core/infer/Provenance.h"

#include <llvm/ADT/STLExtras.h>

#include <cmath>

namespace pgolens {
namespace {

/// By this share a count may differ from the measured one and still pass for it. New guards take a little.
constexpr double tolerance = 0.02;

bool isNear(std::uint64_t count, double measured) {
    return std::abs(static_cast<double>(count) - measured) <= tolerance * measured;
}

} // namespace

void markEstimates(const Function& function, const FlowEvidence& evidence, const LoopOrder& order,
                   double scale, EstimatedFlow& flow) {
    const auto isShareEstimated = [&](BlockId block, std::uint32_t edge) {
        return flow.rules[block.index()] != Rule::None ||
               (function[block].edges.size() > 1 && function[block].terminator != Terminator::Invoke &&
                !evidence.isShareCounted[edge]);
    };
    // How often a loop turns is as uncertain as its ways out.
    std::vector<bool> hasEstimatedExit(function.blocks.size());
    for (const BlockId block : order.blocks)
        for (const std::uint32_t edge : edgeIndices(function[block]))
            if (order.leavesLoop(function.edges[edge]) && flow.counts.edges[edge] > 0 &&
                isShareEstimated(block, edge))
                hasEstimatedExit[order.heads[block.index()].index()] = true;

    flow.estimatedBlocks.assign(function.blocks.size(), false);
    flow.estimatedEdges.assign(function.edges.size(), false);
    flow.estimatedEdges.front() = evidence.areEntriesEstimated;
    // Trained code that a new or edited condition now governs may run at any other rate.
    std::vector<bool> isGoverned(function.blocks.size());
    for (const BlockId block : order.blocks) {
        const std::uint64_t count = flow.counts.blocks[block.index()];
        const std::optional<std::uint64_t> known = evidence.known.blocks[block.index()];
        const llvm::ArrayRef<EdgeId> incoming = order.incoming[block.index()];
        bool followsEstimate =
            hasEstimatedExit[block.index()] || (block.index() == 0 && flow.estimatedEdges.front());
        for (const EdgeId edge : incoming)
            followsEstimate |= !order.closesLoop(function[edge]) && flow.estimatedEdges[edge.index()];
        if (incoming.size() == 1 && followsEstimate) {
            const BlockId from = function[incoming.front()].from;
            isGoverned[block.index()] =
                isGoverned[from.index()] ||
                (isShareEstimated(from, incoming.front().index()) &&
                 !isNear(count, static_cast<double>(flow.counts.blocks[from.index()])));
        }
        const bool isAsTrained =
            known && !isGoverned[block.index()] &&
            isNear(count, static_cast<double>(*known) * (evidence.areEntriesEstimated ? 1 : scale));
        const bool isPinned = evidence.blocks[block.index()].firmness == Firmness::Pinned;
        const bool isEstimated = followsEstimate && !isAsTrained && !isPinned;
        flow.estimatedBlocks[block.index()] = isEstimated;
        // A block that is known never to run has no shares to estimate.
        if (count == 0 && !isEstimated)
            flow.rules[block.index()] = Rule::None;
        for (const std::uint32_t edge : edgeIndices(function[block]))
            flow.estimatedEdges[edge] = isEstimated || (count > 0 && isShareEstimated(block, edge));
    }
}

} // namespace pgolens
