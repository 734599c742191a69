#pragma once

#include "core/callgraph/Pruning.h"
#include "core/compare/Difference.h"
#include "core/diagram/Diagram.h"

namespace pgolens {

/// The picture of a pruned call graph. Its nodes and edges are in the order of `pruned`.
/// With `differences`, functions are coloured by those in place of their states.
Diagram drawCallGraph(const CallGraph& graph, const PrunedGraph& pruned,
                      llvm::ArrayRef<Difference> differences = {});

} // namespace pgolens
