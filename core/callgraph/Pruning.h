#pragma once

#include "core/callgraph/CallGraph.h"

namespace pgolens {

struct PruningOptions {
    std::size_t maxNodes = 80;
    /// With one, only its callers and callees are shown, down to these depths.
    NodeId focus;
    unsigned callerDepth = 2;
    unsigned calleeDepth = 2;
    /// Shown whatever their weight, beyond `maxNodes`.
    std::vector<NodeId> pinned;
    /// If pruning would hide it, it is shown too, with its heaviest neighbours.
    NodeId wanted;
};

/// The part of a call graph that is drawn.
struct PrunedGraph {
    std::vector<NodeId> nodes;
    std::vector<CallEdge> edges;
    NodeId focus;
    /// The light edges between shown nodes that are left out.
    std::size_t hiddenEdges = 0;
};

/// Without a focus, no node outweighs the roots: `root` and `unknownCallers` are shown where it would.
PrunedGraph prune(const CallGraph& graph, const PruningOptions& options);

/// The heaviest callers and callees of `node` that are not in `shown`.
std::vector<NodeId> hiddenNeighbors(const CallGraph& graph, llvm::ArrayRef<NodeId> shown, NodeId node,
                                    std::size_t limit);

/// Which nodes, and which edges, of `pruned` the allocation contexts pass through.
std::pair<std::vector<bool>, std::vector<bool>>
partsOnContexts(const CallGraph& graph, const PrunedGraph& pruned, llvm::ArrayRef<AllocationId> contexts);

} // namespace pgolens
