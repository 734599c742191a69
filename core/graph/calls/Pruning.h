#pragma once

#include "core/graph/calls/CallGraph.h"

namespace pgolens {

struct PruningOptions {
    std::size_t maxNodes = 80;
    /// With one, only its callers and callees are shown, down to these depths.
    NodeId focus;
    unsigned callerDepth = 2;
    unsigned calleeDepth = 2;
    /// Shown whatever their weight, beyond `maxNodes`.
    std::vector<NodeId> pinned;
};

struct ShownEdge : CallEdge {
    /// It stands for a path through nodes that are left out.
    bool isBridge = false;
};

/// The part of a call graph that is drawn.
struct PrunedGraph {
    std::vector<NodeId> nodes;
    std::vector<ShownEdge> edges;
    NodeId focus;
    /// The light edges between shown nodes that are left out.
    std::size_t hiddenEdges = 0;
};

PrunedGraph prune(const CallGraph& graph, const PruningOptions& options);

/// The callers and callees of `node` that are not in `shown`, heaviest first.
std::vector<NodeId> hiddenNeighbors(const CallGraph& graph, llvm::ArrayRef<NodeId> shown, NodeId node);

} // namespace pgolens
