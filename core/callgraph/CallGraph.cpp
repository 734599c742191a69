#include "core/callgraph/CallGraph.h"

#include "core/callgraph/Bridges.h"
#include "core/callgraph/GraphBuilder.h"
#include "core/diagram/Labels.h"

#include <llvm/ADT/MapVector.h>

namespace pgolens {
namespace {

class CallCounter : GraphBuilder {
public:
    explicit CallCounter(const std::shared_ptr<const Match>& match)
        : GraphBuilder(match, scaleOf(*match)), match_(*match), index_(*match) {}

    CountedCalls count() {
        for (const auto& [index, function] : llvm::enumerate(match_.functions)) {
            graph_.nodes[index].own = function->weights.total();
            graph_.nodes[index].weights = function->weights;
            addCalls(NodeId(index), *function);
            if (match_.traits().countsBlocks && function->code)
                addInlinedCode(NodeId(index), *function);
        }
        if (isSampleKind(match_.kind))
            addUnsampledCalls();
        return estimateRates();
    }

private:
    NodeId nodeOf(Name name, Guid guid) { return GraphBuilder::nodeOf(index_.find(guid), name, guid); }

    bool hasLostCounts(const FunctionMatch& function) const {
        return match_.traits().countsBlocks && function.blockCounts.empty() && function.weights.lost() > 0;
    }

    void addCalls(NodeId caller, const FunctionMatch& function) {
        for (const SiteMatch& site : function.sites) {
            if (site.role != SiteRole::Call && site.role != SiteRole::IndirectCall)
                continue;
            const CallKind kind = site.inlined                  ? CallKind::Inlined
                                  : site.role == SiteRole::Call ? CallKind::Direct
                                                                : CallKind::Indirect;
            for (const Target& target : site.targets) {
                // An inlinee has samples even where its first line has none.
                const std::uint64_t count =
                    std::max<std::uint64_t>(target.count, site.inlined && site.weight > 0);
                if (count == 0 && !hasLostCounts(function))
                    continue;
                const NodeId callee = nodeOf(target.name, target.value ? target.value : target.name.guid());
                addCall({caller, callee, kind, count > 0 ? site.state : function.state, count}, count);
            }
        }
    }

    /// Instrumentation counts what the pre-inliner inlined as the caller's own code.
    void addInlinedCode(NodeId caller, const FunctionMatch& function) {
        const Function& code = *function.code;
        struct Inlinee {
            Name name;
            std::uint64_t count = 0;
        };
        // By the location of the call. Its first block in layout order stands for its entry.
        llvm::MapVector<const Location*, Inlinee> inlinees;
        for (const auto& [block, count] : llvm::zip(code.blocks, function.blockCounts))
            for (const Instruction& instruction : code.instructionsOf(block))
                if (const auto stack = code.inlineStack(instruction.location); stack.size() > 1)
                    inlinees.insert({stack.back(), {code[stack[stack.size() - 2]->scope].function, count}});
        for (const auto& [call, inlinee] : inlinees)
            if (inlinee.count > 0)
                addCall({caller, nodeOf(inlinee.name, inlinee.name.guid()), CallKind::Inlined, function.state,
                         inlinee.count},
                        inlinee.count);
    }

    /// Sampling misses rare calls, such as those from `main`. A function that ran, and that the code calls
    /// from one function alone, was called from there.
    void addUnsampledCalls() {
        std::vector<bool> isCalled(match_.functions.size());
        for (const CallEdge& edge : graph_.edges)
            if (edge.from != edge.to && edge.to.index() < isCalled.size())
                isCalled[edge.to.index()] = true;
        // None where there are several.
        llvm::DenseMap<std::uint32_t, NodeId> onlyCallers;
        for (const auto& [index, function] : llvm::enumerate(match_.functions))
            for (const Site& site :
                 function->code ? llvm::ArrayRef(function->code->sites) : llvm::ArrayRef<Site>())
                if (const FunctionId callee = index_.find(site.callee.guid());
                    callee && !isCalled[callee.index()] && callee.index() != index) {
                    NodeId& caller = onlyCallers.try_emplace(callee.index(), index).first->second;
                    caller = caller == NodeId(index) ? caller : NodeId();
                }
        for (std::uint32_t index = 0; index < isCalled.size(); ++index)
            for (std::uint32_t callee = index; graph_.nodes[index].own > 0 && onlyCallers.lookup(callee);) {
                const NodeId caller = std::exchange(onlyCallers[callee], {});
                addCall({caller, NodeId(callee), CallKind::Direct, State::Unprofiled}, 0);
                callee = caller.index();
            }
    }

    /// How often a function was entered, by its own counters. A stale record's mean counter stands in for
    /// that.
    std::uint64_t entriesOf(const CallNode& node) const {
        if (!node.function)
            return 0;
        const FunctionMatch& function = match_[node.function];
        return hasLostCounts(function) && function.code
                   ? node.own / std::max<std::size_t>(function.code->blocks.size(), 1)
                   : function.entryCount;
    }

    /// Callers without counts share the calls that the others do not explain, by their own weight.
    /// Failing those, the callers whose counts come from repair do.
    CountedCalls estimateRates() {
        const Digraph shape = shapeOf(graph_, &CallEdge::count);
        std::vector<Arc> calls;
        std::vector<std::uint32_t> edgeOfCall;
        std::vector<std::uint64_t> unknownCalls;
        for (const auto& [index, node] : llvm::enumerate(graph_.nodes)) {
            // Instrumentation counts inlined code as the caller's own.
            const auto numbers = llvm::make_filter_range(shape.entering(index), [&](std::uint32_t number) {
                return graph_.edges[number].kind != CallKind::Inlined || !match_.traits().countsBlocks;
            });
            const bool hasUncounted =
                llvm::any_of(numbers, [&](std::uint32_t number) { return shape[number].weight == 0; });
            const auto claimOf = [&](const Arc& arc) -> double {
                const CallNode& caller = graph_.nodes[arc.from];
                if (hasUncounted)
                    return arc.weight == 0 ? static_cast<double>(caller.own) + 1 : 0;
                return match_.traits().countsBlocks && caller.state == State::Recovered
                           ? static_cast<double>(arc.weight)
                           : 0;
            };
            std::uint64_t explained = 0;
            double claims = 0;
            for (const std::uint32_t number : numbers) {
                addTo(explained, shape[number].weight);
                claims += claimOf(shape[number]);
            }
            const std::uint64_t unexplained = std::max(entriesOf(node), explained) - explained;
            for (const std::uint32_t number : numbers) {
                Arc arc = shape[number];
                if (claims > 0)
                    addTo(arc.weight, partOf(unexplained, claimOf(arc) / claims));
                arc.weight = std::max<std::uint64_t>(arc.weight, explained == 0);
                if (arc.weight > 0) {
                    calls.push_back(arc);
                    edgeOfCall.push_back(number);
                }
            }
            const bool isExact = match_.traits().countsBlocks && node.state == State::Matched;
            unknownCalls.push_back(isExact && claims == 0 ? unexplained : 0);
        }
        CallRates rates = {{graph_.nodes.size(), std::move(calls)}, std::move(unknownCalls)};
        return {takeGraph(), withShallowRecursion(std::move(rates)), std::move(edgeOfCall)};
    }

    const Match& match_;
    FunctionIndex index_;
};

/// Under a filter, only weight shows that a function or a call is on a stack that counts.
void dropWeightless(CallGraph& graph) {
    for (CallNode& node : graph.nodes)
        node.isFilteredOut |= node.inclusive == 0;
    std::erase_if(graph.edges, [](const CallEdge& edge) { return edge.passing() == 0; });
}

/// Replaces the nodes that are filtered out by edges from their callers to what they call.
void bridgeFilteredNodes(CallGraph& graph) {
    if (llvm::none_of(graph.nodes, [](const CallNode& node) { return node.isFilteredOut; }))
        return;
    graph.shape = shapeOf(graph, &CallEdge::passing);
    const auto isKept = [&](NodeId node) { return !graph[node].isFilteredOut; };
    std::vector<CallEdge> edges;
    llvm::copy_if(graph.edges, std::back_inserter(edges),
                  [&](const CallEdge& edge) { return isKept(edge.from) && isKept(edge.to); });
    for (std::uint32_t index = 0; index < graph.nodes.size(); ++index)
        if (isKept(NodeId(index)))
            llvm::append_range(edges, estimateBridges(graph, NodeId(index), isKept));
    graph.edges = std::move(edges);
    for (CallNode& node : graph.nodes)
        node.inclusive = node.isFilteredOut ? 0 : node.inclusive;
}

} // namespace

llvm::StringRef callKindName(CallKind kind) {
    constexpr std::array<llvm::StringRef, 6> names = {"direct",     "indirect",   "inlined",
                                                      "allocation", "via hidden", "unknown"};
    return names[static_cast<std::size_t>(kind)];
}

CallGraph buildCallGraph(const std::shared_ptr<const Match>& match) {
    if (!match->traits().weighsAllocations)
        return weighCalls(countCalls(match));
    std::vector<WeighedStack> stacks;
    forEachStack(*match, HeapMetric::Bytes, [&](const WeighedStack& stack) { stacks.push_back(stack); });
    return buildHeapGraph(match, scaleOf(*match), stacks);
}

CountedCalls countCalls(const std::shared_ptr<const Match>& match) {
    return CallCounter(match).count();
}

CallGraph weighCalls(CountedCalls calls) {
    CallGraph& graph = calls.graph;
    const WeightFlow flow = shareOutWeight(calls.rates, ownWeightsOf(graph));
    for (auto [node, inclusive] : llvm::zip(graph.nodes, flow.inclusive))
        node.inclusive = std::max(inclusive, node.own);
    for (const auto& [number, carried, returning] :
         llvm::zip(calls.edgeOfCall, flow.carried, flow.returning)) {
        graph.edges[number].weight = carried;
        graph.edges[number].returning = returning;
    }
    if (!graph.filter.empty())
        dropWeightless(graph);
    addUnknownCallers(graph, flow.unclaimed);
    bridgeFilteredNodes(graph);
    finishGraph(graph);
    return std::move(graph);
}

} // namespace pgolens
