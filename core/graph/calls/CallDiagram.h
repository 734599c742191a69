#pragma once

#include "core/graph/calls/Pruning.h"
#include "core/graph/diagram/Diagram.h"

namespace pgolens {

/// The picture of a pruned call graph. Its nodes and edges are in the order of `pruned`.
Diagram drawCallGraph(const CallGraph& graph, const PrunedGraph& pruned);

} // namespace pgolens
