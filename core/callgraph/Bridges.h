#pragma once

#include "core/callgraph/CallGraph.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace pgolens {

using NodeTest = llvm::function_ref<bool(NodeId)>;

/// The edges that stand for the paths from `source` to other kept nodes, through nodes that are not kept.
/// Weight that enters such a node leaves it in the proportions of that node's edges.
std::vector<CallEdge> estimateBridges(const CallGraph& graph, NodeId source, NodeTest isKept);

/// The same for all kept nodes of a heap profile, whose contexts say exactly where weight goes.
std::vector<CallEdge> contextBridges(const CallGraph& graph, NodeTest isKept);

} // namespace pgolens
