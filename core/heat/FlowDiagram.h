#pragma once

#include "core/diagram/Diagram.h"
#include "core/diagram/WeightScale.h"

#include <set>

namespace pgolens {

/// A function's control-flow graph, coloured by count and state.
struct FlowDiagram {
    Diagram diagram;
    /// The block of each node.
    std::vector<BlockId> blocks;
    /// Those that the nodes are in.
    std::set<State> states;
    bool hasCounts = false;
};

/// Of more than `maxBlocks` blocks the hottest are shown, with `wanted` among them, and the rest are bridged.
/// The function must have code. `contextWeights` are in `metric`, and as for `forEachPassingContext`.
FlowDiagram drawControlFlow(const Match& match, FunctionId id, std::size_t maxBlocks, BlockId wanted = {},
                            HeapMetric metric = HeapMetric::Bytes,
                            llvm::ArrayRef<std::uint64_t> contextWeights = {});

/// By `BlockId`: the state of a site that the block loses, else that of most of the function's weight.
/// The function must have code.
std::vector<State> blockStates(const Match& match, const FunctionMatch& function);

/// Where the block starts in the function's own source: for inlined code, at the call. Empty if unknown.
Position positionOfBlock(const Function& code, BlockId block);

/// The first block with code of this line at any depth of inlining; none if there is none.
BlockId blockAtLine(const Function& code, Name file, std::uint32_t line);

} // namespace pgolens
