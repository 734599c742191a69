#include "core/callgraph/Pruning.h"

#include "core/callgraph/Bridges.h"
#include "core/callgraph/GraphBuilder.h"

#include <llvm/ADT/SetVector.h>

#include <queue>

#include <map>

namespace pgolens {
namespace {

using NodeSet = llvm::SetVector<std::uint32_t>;

/// Beside the most telling node, the least that another must tell.
constexpr double leastNodeShare = 0.0005;
/// Of a callee's weight, the least that an edge to it must carry.
constexpr std::uint64_t edgeShareDivisor = 100;
constexpr std::uint64_t bridgeShareDivisor = 10;
constexpr std::size_t edgesPerNode = 2;

auto rankOf(const CallEdge& edge) {
    return std::tuple(edge.passing(), edge.count, edge.from, edge.to, edge.kind);
}

/// A node tells much where weight stays, forks, joins or is lost, and little where it only passes through.
double interestOf(const CallGraph& graph, std::uint32_t index) {
    const CallNode& node = graph.nodes[index];
    const auto besideHeaviest = [&](llvm::ArrayRef<std::uint32_t> arcs) {
        const std::uint64_t heaviest = arcs.empty() ? 0 : graph.shape[arcs.front()].weight;
        return static_cast<double>(node.inclusive - std::min(heaviest, node.inclusive));
    };
    // In a heap profile the allocation frame stands for its function's own weight.
    const bool holdsWeight = node.allocation || !graph.match->traits().weighsAllocations;
    const double own =
        holdsWeight ? static_cast<double>(node.own) + static_cast<double>(node.weights.lost()) : 0;
    return own + besideHeaviest(graph.shape.leaving(index)) +
           besideHeaviest(graph.shape.entering(index)) / 2 + static_cast<double>(node.inclusive) / 16;
}

/// `first`, and then the most telling nodes.
NodeSet mostTelling(const CallGraph& graph, std::size_t limit, llvm::ArrayRef<std::uint32_t> first) {
    std::vector<std::pair<double, std::uint32_t>> ranked;
    for (std::uint32_t index = 0; index < graph.nodes.size(); ++index)
        if (graph.nodes[index].inclusive > 0 && NodeId(index) != graph.unknownCallers)
            ranked.emplace_back(-interestOf(graph, index), index);
    std::ranges::partial_sort(ranked, ranked.begin() + std::min(limit, ranked.size()));
    NodeSet nodes(first.begin(), first.end());
    for (const auto& [rank, index] : llvm::ArrayRef(ranked).take_front(limit))
        if (nodes.size() < limit && rank <= ranked.front().first * leastNodeShare)
            nodes.insert(index);
    return nodes;
}

/// Grows outwards from the focus along the heaviest edges.
NodeSet aroundFocus(const CallGraph& graph, const PruningOptions& options) {
    struct Step {
        std::uint64_t weight = 0;
        std::uint64_t count = 0;
        unsigned depthLeft = 0;
        bool towardsCallers = false;
        std::uint32_t node = 0;
        auto operator<=>(const Step&) const = default;
    };
    const std::uint32_t focus = options.focus.index();
    constexpr std::uint64_t all = std::numeric_limits<std::uint64_t>::max();
    std::priority_queue<Step> frontier;
    frontier.push({all, all, options.callerDepth, true, focus});
    frontier.push({all, all, options.calleeDepth, false, focus});
    NodeSet nodes;
    llvm::DenseMap<std::pair<std::uint32_t, unsigned>, unsigned> reached;
    while (!frontier.empty() && nodes.size() < options.maxNodes) {
        const Step step = frontier.top();
        frontier.pop();
        nodes.insert(step.node);
        unsigned& depthLeft = reached[{step.node, step.towardsCallers}];
        if (step.depthLeft <= depthLeft)
            continue;
        depthLeft = step.depthLeft;
        for (const std::uint32_t number :
             step.towardsCallers ? graph.shape.entering(step.node) : graph.shape.leaving(step.node)) {
            const CallEdge& edge = graph.edges[number];
            // Nearer nodes go first among those of like weight.
            frontier.push({std::min(step.weight / 4, edge.passing()), std::min(step.count, edge.count),
                           step.depthLeft - 1, step.towardsCallers,
                           (step.towardsCallers ? edge.from : edge.to).index()});
        }
    }
    return nodes;
}

std::vector<CallEdge> bridgesAmong(const CallGraph& graph, const NodeSet& nodes) {
    const auto isKept = [&](NodeId node) { return nodes.contains(node.index()); };
    if (graph.isExact())
        return contextBridges(graph, isKept);
    std::vector<CallEdge> bridges;
    for (const std::uint32_t node : nodes)
        llvm::append_range(bridges, estimateBridges(graph, NodeId(node), isKept));
    return bridges;
}

/// Heaviest first.
std::vector<CallEdge> edgesAmong(const CallGraph& graph, const NodeSet& nodes, bool withBridges) {
    std::vector<CallEdge> edges;
    // A filter has made bridges too.
    std::map<std::pair<NodeId, NodeId>, std::size_t> bridges;
    const auto add = [&](const CallEdge& edge) {
        const std::size_t place = edge.kind == CallKind::Bridge
                                      ? bridges.try_emplace({edge.from, edge.to}, edges.size()).first->second
                                      : edges.size();
        if (place == edges.size())
            return edges.push_back(edge);
        addTo(edges[place].weight, edge.weight);
        addTo(edges[place].returning, edge.returning);
    };
    for (const std::uint32_t node : nodes)
        for (const std::uint32_t number : graph.shape.leaving(node))
            if (nodes.contains(graph.shape[number].to))
                add(graph.edges[number]);
    if (withBridges)
        llvm::for_each(bridgesAmong(graph, nodes), add);
    trimToNodes(graph, edges);
    std::ranges::sort(edges, std::greater(), rankOf);
    return edges;
}

/// Keeps each node's heaviest way in, the focus's own edges, and as many other heavy edges as stay legible.
void dropLightEdges(const CallGraph& graph, PrunedGraph& pruned) {
    std::vector<bool> keep(pruned.edges.size());
    llvm::DenseSet<std::uint32_t> entered;
    llvm::DenseSet<std::uint32_t> joined;
    std::size_t kept = 0;
    const auto keepIf = [&](llvm::function_ref<bool(const CallEdge&)> isWanted) {
        for (const auto& [index, edge] : llvm::enumerate(pruned.edges))
            if (!keep[index] && isWanted(edge)) {
                keep[index] = true;
                ++kept;
                if (edge.from != edge.to)
                    joined.insert_range(std::array{edge.from.index(), edge.to.index()});
            }
    };
    keepIf([&](const CallEdge& edge) {
        return edge.from == edge.to || entered.insert(edge.to.index()).second || edge.from == pruned.focus ||
               edge.to == pruned.focus;
    });
    keepIf([&](const CallEdge& edge) { return !joined.contains(edge.from.index()); });
    keepIf([&](const CallEdge& edge) {
        const std::uint64_t least = graph[edge.to].inclusive /
                                    (edge.kind == CallKind::Bridge ? bridgeShareDivisor : edgeShareDivisor);
        return kept < pruned.nodes.size() * edgesPerNode && edge.passing() >= least;
    });

    std::vector<CallEdge> edges;
    for (const auto& [index, edge] : llvm::enumerate(pruned.edges))
        if (keep[index])
            edges.push_back(edge);
        else if (edge.kind != CallKind::Bridge && edge.kind != CallKind::Unknown)
            ++pruned.hiddenEdges;
    pruned.edges = std::move(edges);
}

/// Whether some node has more weight than the roots of the picture that lead to it.
bool outweighsRoots(const CallGraph& graph, const PrunedGraph& pruned) {
    llvm::DenseMap<std::uint32_t, std::vector<std::uint32_t>> callees;
    llvm::DenseSet<std::uint32_t> isCalled;
    for (const CallEdge& edge : pruned.edges)
        if (edge.from != edge.to) {
            callees[edge.from.index()].push_back(edge.to.index());
            isCalled.insert(edge.to.index());
        }
    llvm::DenseMap<std::uint32_t, std::uint64_t> above;
    for (const NodeId root : pruned.nodes) {
        NodeSet below;
        if (!isCalled.contains(root.index()))
            below.insert(root.index());
        for (std::size_t next = 0; next < below.size(); ++next) {
            addTo(above[below[next]], graph[root].inclusive);
            below.insert_range(callees[below[next]]);
        }
    }
    return llvm::any_of(pruned.nodes,
                        [&](NodeId node) { return graph[node].inclusive > above[node.index()]; });
}

PrunedGraph keepNodes(const CallGraph& graph, const PruningOptions& options, NodeSet nodes) {
    for (const NodeId node : options.pinned)
        nodes.insert(node.index());

    if (options.wanted && nodes.insert(options.wanted.index()))
        for (const NodeId node : hiddenNeighbors(graph, {}, options.wanted, 2))
            nodes.insert(node.index());

    PrunedGraph pruned;
    pruned.focus = options.focus;
    for (const std::uint32_t node : nodes)
        pruned.nodes.emplace_back(node);
    // Graphviz breaks cycles in the order of the nodes, so this keeps callers on top.
    std::ranges::sort(pruned.nodes, {}, [&](NodeId node) { return graph[node].order; });
    pruned.edges = edgesAmong(graph, nodes, !options.focus);
    dropLightEdges(graph, pruned);
    return pruned;
}

} // namespace

PrunedGraph prune(const CallGraph& graph, const PruningOptions& options) {
    if (options.focus)
        return keepNodes(graph, options, aroundFocus(graph, options));
    std::vector<std::uint32_t> roots;
    PrunedGraph pruned = keepNodes(graph, options, mostTelling(graph, options.maxNodes, roots));
    for (const NodeId root : {graph.root, graph.unknownCallers})
        if (root && outweighsRoots(graph, pruned)) {
            roots.push_back(root.index());
            pruned = keepNodes(graph, options, mostTelling(graph, options.maxNodes, roots));
        }
    return pruned;
}

std::vector<NodeId> hiddenNeighbors(const CallGraph& graph, llvm::ArrayRef<NodeId> shown, NodeId node,
                                    std::size_t limit) {
    // A neighbour has at most one edge of each kind, so the lighter edges cannot matter.
    const std::size_t needed = (shown.size() + limit + 1) * 5;
    std::vector<const CallEdge*> edges;
    for (const auto numbers : {graph.shape.entering(node.index()), graph.shape.leaving(node.index())})
        for (const std::uint32_t number : numbers.take_front(needed))
            edges.push_back(&graph.edges[number]);
    std::ranges::sort(edges, std::greater(), [](const CallEdge* edge) { return rankOf(*edge); });
    llvm::DenseSet<std::uint32_t> seen = {node.index()};
    for (const NodeId id : shown)
        seen.insert(id.index());
    std::vector<NodeId> neighbors;
    for (const CallEdge* edge : edges) {
        const NodeId other = edge->from == node ? edge->to : edge->from;
        if (neighbors.size() < limit && seen.insert(other.index()).second)
            neighbors.push_back(other);
    }
    return neighbors;
}

std::pair<std::vector<bool>, std::vector<bool>>
partsOnContexts(const CallGraph& graph, const PrunedGraph& pruned, llvm::ArrayRef<AllocationId> contexts) {
    // The lighter contexts of a busy allocator add nothing that can be seen.
    constexpr std::size_t mostContexts = 2000;
    llvm::DenseMap<std::uint32_t, std::size_t> places;
    for (const auto& [place, node] : llvm::enumerate(pruned.nodes))
        places[node.index()] = place;
    std::vector<bool> nodes(pruned.nodes.size());
    llvm::DenseSet<std::pair<std::uint32_t, std::uint32_t>> steps;
    for (const AllocationId context : contexts.take_front(mostContexts)) {
        NodeId callee;
        for (const NodeId node : graph.contexts[context.index()])
            if (const auto place = places.find(node.index()); place != places.end()) {
                nodes[place->second] = true;
                steps.insert({node.index(), std::exchange(callee, node).index()});
            }
    }
    std::vector<bool> edges;
    edges.reserve(pruned.edges.size());
    for (const CallEdge& edge : pruned.edges)
        edges.push_back(steps.contains({edge.from.index(), edge.to.index()}));
    return {std::move(nodes), std::move(edges)};
}

} // namespace pgolens
