#include "core/callgraph/GraphBuilder.h"

#include "core/diagram/Labels.h"

namespace pgolens {
namespace {

/// Takes the unknown callers' edge to the heaviest function that has no other caller.
void takeRoot(CallGraph& graph) {
    std::vector<bool> isCalled(graph.nodes.size());
    for (const CallEdge& edge : graph.edges)
        if (edge.from != edge.to && edge.from != graph.unknownCallers)
            isCalled[edge.to.index()] = true;
    const auto claimOf = [&](const CallEdge& edge) {
        return edge.from == graph.unknownCallers && !isCalled[edge.to.index()] ? graph[edge.to].inclusive : 0;
    };
    if (const auto heaviest = std::ranges::max_element(graph.edges, {}, claimOf);
        heaviest != graph.edges.end() && claimOf(*heaviest) > 0)
        graph.root = heaviest->to;
    std::erase_if(graph.edges, [&](const CallEdge& edge) {
        return edge.from == graph.unknownCallers && edge.to == graph.root;
    });
}

} // namespace

GraphBuilder::GraphBuilder(std::shared_ptr<const Match> match, const WeightScale& scale)
    : graph_{std::move(match), scale} {
    for (const auto& [index, function] : llvm::enumerate(graph_.match->functions))
        graph_.nodes.push_back({function->name, function->guid, FunctionId(index), function->state});
}

NodeId GraphBuilder::nodeOf(FunctionId function, Name name, Guid guid) {
    if (function)
        return NodeId(function.index());
    const auto [entry, isNew] = others_.try_emplace(guid, graph_.nodes.size());
    if (isNew)
        graph_.nodes.push_back({name, guid});
    return entry->second;
}

CallEdge& GraphBuilder::addCall(const CallEdge& call, std::uint64_t importance) {
    const auto [entry, isNew] = edgeNumbers_.try_emplace(
        {call.from.index(), call.to.index(), static_cast<unsigned>(call.kind)}, graph_.edges.size());
    if (isNew) {
        graph_.edges.push_back(call);
        edgeStates_.emplace_back();
    } else {
        addTo(graph_.edges[entry->second].count, call.count);
    }
    edgeStates_[entry->second].add(call.state, importance);
    return graph_.edges[entry->second];
}

CallGraph GraphBuilder::takeGraph() {
    for (auto [edge, states] : llvm::zip(graph_.edges, edgeStates_))
        edge.state = heaviestState(states, edge.state);
    return std::move(graph_);
}

Digraph shapeOf(const CallGraph& graph, const std::function<std::uint64_t(const CallEdge&)>& weightOf) {
    std::vector<Arc> arcs;
    arcs.reserve(graph.edges.size());
    for (const CallEdge& edge : graph.edges)
        arcs.push_back({edge.from.index(), edge.to.index(), weightOf(edge)});
    return {graph.nodes.size(), std::move(arcs)};
}

std::vector<double> ownWeightsOf(const CallGraph& graph) {
    std::vector<double> own;
    own.reserve(graph.nodes.size());
    for (const CallNode& node : graph.nodes)
        own.push_back(static_cast<double>(node.own));
    return own;
}

void addUnknownCallers(CallGraph& graph, llvm::ArrayRef<std::uint64_t> unclaimed) {
    graph.unknownCallers = NodeId(graph.nodes.size());
    CallNode& node = graph.nodes.emplace_back(CallNode{Name("(unknown callers)")});
    for (const auto& [index, weight] : llvm::enumerate(unclaimed))
        if (weight > 0) {
            graph.edges.push_back({.from = graph.unknownCallers,
                                   .to = NodeId(index),
                                   .kind = CallKind::Unknown,
                                   .weight = weight});
            addTo(node.inclusive, weight);
        }
}

void finishGraph(CallGraph& graph) {
    takeRoot(graph);
    std::uint64_t total = 0;
    for (const CallNode& node : graph.nodes)
        addTo(total, graph.isExact() && !node.allocation ? 0 : node.own);
    for (CallNode& node : graph.nodes)
        node.inclusive = std::min(node.inclusive, total);
    const auto isUnknown = [&](const CallEdge& edge) { return edge.from == graph.unknownCallers; };
    const std::uint64_t rest = total - (graph.root ? graph[graph.root].inclusive : 0);
    if (rest > 0) {
        graph.nodes.back().inclusive = rest;
    } else {
        std::erase_if(graph.edges, isUnknown);
        graph.nodes.pop_back();
        graph.unknownCallers = {};
    }

    trimToNodes(graph, graph.edges);
    graph.shape = shapeOf(graph, &CallEdge::passing);
    std::uint32_t order = graph.nodes.size();
    for (const std::uint32_t index : graph.shape.postOrder())
        graph.nodes[index].order = --order;
    // So that a layout cuts cycles where the root enters them.
    if (graph.unknownCallers)
        graph.nodes.back().order = graph.nodes.size();
}

void trimToNodes(const CallGraph& graph, std::vector<CallEdge>& edges) {
    llvm::DenseMap<std::uint32_t, std::uint64_t> left;
    for (CallEdge& edge : edges) {
        const CallNode& caller = graph[edge.from];
        // In a heap profile, a function's own weight also lies below it, in an allocation.
        std::uint64_t& budget =
            left.try_emplace(edge.from.index(), caller.inclusive - (graph.isExact() ? 0 : caller.own))
                .first->second;
        const std::uint64_t most = std::min(caller.inclusive, graph[edge.to].inclusive);
        edge.weight = std::min({edge.weight, budget, most});
        edge.returning = std::min(edge.returning, most - edge.weight);
        budget -= edge.weight;
    }
}

} // namespace pgolens
