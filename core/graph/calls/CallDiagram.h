#pragma once

#include "core/graph/Difference.h"
#include "core/graph/calls/Pruning.h"
#include "core/graph/diagram/Diagram.h"

namespace pgolens {

/// The picture of a pruned call graph. Its nodes and edges are in the order of `pruned`.
/// With `differences`, functions are coloured by those in place of their states.
Diagram drawCallGraph(const CallGraph& graph, const PrunedGraph& pruned,
                      llvm::ArrayRef<Difference> differences = {});

} // namespace pgolens
