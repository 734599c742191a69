#pragma once

#include "core/callgraph/CallGraph.h"

#include <llvm/ADT/DenseMap.h>

#include <functional>
#include <unordered_map>

namespace pgolens {

inline void addTo(std::uint64_t& sum, std::uint64_t amount) {
    sum = llvm::SaturatingAdd(sum, amount);
}

/// Gathers nodes and edges. It starts with a node without weight for each function of the match.
class GraphBuilder {
protected:
    GraphBuilder(std::shared_ptr<const Match> match, const WeightScale& scale);

    /// The node of `function`, or if that is none, one for the name.
    NodeId nodeOf(FunctionId function, Name name, Guid guid);
    /// Adds its count to the edge of its ends and kind, and returns that edge. `importance` decides which
    /// state the edge gets when its calls differ.
    CallEdge& addCall(const CallEdge& call, std::uint64_t importance);
    CallGraph takeGraph();

    CallGraph graph_;

private:
    std::unordered_map<Guid, NodeId> others_;
    llvm::DenseMap<std::tuple<std::uint32_t, std::uint32_t, unsigned>, std::uint32_t> edgeNumbers_;
    std::vector<Weights> edgeStates_;
};

/// The graph's shape, with `weightOf` each edge.
Digraph shapeOf(const CallGraph& graph, const std::function<std::uint64_t(const CallEdge&)>& weightOf);

/// By node, for `shareOutWeight`.
std::vector<double> ownWeightsOf(const CallGraph& graph);

/// Adds the node `unknownCallers`, with an edge to each node that has `unclaimed` weight.
void addUnknownCallers(CallGraph& graph, llvm::ArrayRef<std::uint64_t> unclaimed);

/// Picks the root among what the unknown callers call, and sets the shape and the order of the nodes.
void finishGraph(CallGraph& graph);

/// Lowers the weights of `edges` to what their ends have, where rounding or an estimate has left them above
/// it.
void trimToNodes(const CallGraph& graph, std::vector<CallEdge>& edges);

} // namespace pgolens
