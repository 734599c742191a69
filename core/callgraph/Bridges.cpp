#include "core/callgraph/Bridges.h"

#include "core/callgraph/GraphBuilder.h"
#include "core/diagram/Labels.h"
#include "core/support/Format.h"

#include <llvm/ADT/DenseSet.h>

#include <queue>

#include <map>

namespace pgolens {
namespace {

/// The search takes the heaviest paths first, so what lies beyond this many edges is light.
constexpr std::size_t mostEdgesFollowed = 20'000;
/// Of the source's weight, the least that is followed. Without a bound, weight would circle in a cycle.
constexpr double leastShareFollowed = 1e-7;

} // namespace

std::vector<CallEdge> estimateBridges(const CallGraph& graph, NodeId source, NodeTest isKept) {
    /// In shares of the source's weight.
    struct Amount {
        double weight = 0;
        double returning = 0;
    };
    const std::uint64_t whole = graph[source].inclusive;
    std::map<NodeId, Amount> arrived;
    llvm::DenseMap<std::uint32_t, Amount> waiting;
    std::priority_queue<std::pair<double, std::uint32_t>> heaviest;
    const auto send = [&](NodeId node, Amount amount) {
        Amount& sum = isKept(node) ? arrived[node] : waiting[node.index()];
        sum = {sum.weight + amount.weight, sum.returning + amount.returning};
        if (!isKept(node) && sum.weight + sum.returning >= leastShareFollowed)
            heaviest.emplace(sum.weight + sum.returning, node.index());
    };
    for (const std::uint32_t number : graph.shape.leaving(source.index()))
        if (const CallEdge& edge = graph.edges[number]; !isKept(edge.to))
            send(edge.to, {shareOf(edge.weight, whole), shareOf(edge.returning, whole)});

    for (std::size_t budget = mostEdgesFollowed; budget > 0 && !heaviest.empty();) {
        const std::uint32_t node = heaviest.top().second;
        heaviest.pop();
        const Amount amount = std::exchange(waiting[node], {});
        if (amount.weight + amount.returning == 0)
            continue;
        for (const std::uint32_t number : graph.shape.leaving(node).take_front(budget)) {
            const CallEdge& edge = graph.edges[number];
            const double share = shareOf(edge.weight, graph.nodes[node].inclusive);
            const double detour = isKept(edge.to) ? shareOf(edge.returning, graph.nodes[node].inclusive) : 0;
            send(edge.to, {amount.weight * share,
                           amount.returning * share + (amount.weight + amount.returning) * detour});
            --budget;
        }
    }

    std::vector<CallEdge> bridges;
    const double half = 0.5 / static_cast<double>(std::max<std::uint64_t>(whole, 1));
    for (const auto& [node, amount] : arrived) {
        const CallEdge bridge = {.from = source,
                                 .to = node,
                                 .kind = CallKind::Bridge,
                                 .weight = partOf(whole, amount.weight + half),
                                 .returning = partOf(whole, amount.returning + half)};
        if (node != source && bridge.passing() > 0)
            bridges.push_back(bridge);
    }
    return bridges;
}

std::vector<CallEdge> contextBridges(const CallGraph& graph, NodeTest isKept) {
    std::map<std::pair<NodeId, NodeId>, CallEdge> bridges;
    for (const auto& [context, path] : llvm::zip(graph.match->allocations, graph.contexts)) {
        llvm::SmallDenseSet<std::uint32_t, 32> seenNodes;
        llvm::SmallDenseSet<std::pair<std::uint32_t, std::uint32_t>, 32> seenEdges;
        NodeId callee;
        bool skips = false;
        for (const NodeId caller : path) {
            if (!isKept(caller)) {
                skips = true;
                continue;
            }
            const bool isInnermost = seenNodes.insert(caller.index()).second;
            const bool isNew = callee && seenEdges.insert({caller.index(), callee.index()}).second;
            if (std::exchange(skips, false) && isNew && caller != callee) {
                CallEdge& bridge =
                    bridges.try_emplace({caller, callee}, CallEdge{caller, callee, CallKind::Bridge})
                        .first->second;
                addTo(isInnermost ? bridge.weight : bridge.returning, weightOf(context, graph.scale.metric));
            }
            callee = caller;
        }
    }
    const auto edges = llvm::make_second_range(bridges);
    return {edges.begin(), edges.end()};
}

} // namespace pgolens
