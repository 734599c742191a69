#include "core/callgraph/CallGraph.h"
#include "core/callgraph/GraphBuilder.h"
#include "core/diagram/Labels.h"

#include <llvm/ADT/DenseSet.h>

#include <map>

namespace pgolens {
namespace {

class HeapBuilder : GraphBuilder {
public:
    HeapBuilder(const std::shared_ptr<const Match>& match, const WeightScale& scale)
        : GraphBuilder(match, scale), match_(*match) {}

    CallGraph build(llvm::ArrayRef<WeighedStack> stacks) {
        addAllocationFrames(stacks);
        for (const WeighedStack& stack : stacks)
            addContext(stack);
        std::vector<std::uint64_t> outermost(graph_.nodes.size());
        for (const WeighedStack& stack : stacks)
            addTo(outermost[graph_.contexts[stack.context.index()].back().index()], stack.weights.total());
        CallGraph graph = takeGraph();
        addUnknownCallers(graph, outermost);
        finishGraph(graph);
        for (std::vector<NodeId>& path : graph.contexts)
            if (graph.unknownCallers && !path.empty() && path.back() != graph.root)
                path.push_back(graph.unknownCallers);
        return graph;
    }

private:
    const FrameMatch& recorded(const WeighedStack& stack, const StackFrame& frame) const {
        const std::vector<FrameMatch>& frames = match_[stack.context].frames;
        return frames[frames.size() - 1 - frame.depth];
    }

    /// An allocation is at the innermost frame that a filter has left.
    void addAllocationFrames(llvm::ArrayRef<WeighedStack> stacks) {
        std::map<std::tuple<Guid, std::uint32_t, std::uint32_t>, std::vector<const WeighedStack*>> places;
        for (const WeighedStack& stack : stacks) {
            const FrameMatch& leaf = recorded(stack, stack.frames.back());
            places[{leaf.guid, leaf.position.lineOffset, leaf.position.column}].push_back(&stack);
        }
        graph_.contexts.resize(match_.allocations.size());
        for (std::vector<const WeighedStack*>& ending : llvm::make_second_range(places)) {
            std::ranges::sort(ending, std::greater(), [](const WeighedStack* stack) {
                return std::pair(stack->weights.total(), stack->context);
            });
            const WeighedStack& heaviest = *ending.front();
            const StackFrame& leaf = heaviest.frames.back();
            AllocationFrame frame = {recorded(heaviest, leaf).position};
            Weights weights;
            for (const WeighedStack* stack : ending) {
                const AllocationMatch& context = match_[stack->context];
                frame.contexts.push_back(stack->context);
                weights += stack->weights;
                addTo(frame.count, weightOf(context, HeapMetric::Allocations));
                addTo(frame.totalLifetime, context.info[MemField::TotalLifetime]);
                addTo(frame.bytes, weightOf(context, HeapMetric::Bytes));
                addTo(frame.coldBytes, weightOf(context, HeapMetric::ColdBytes));
                graph_.contexts[stack->context.index()] = {NodeId(graph_.nodes.size())};
            }
            graph_.nodes.push_back({leaf.name, leaf.guid, match_[heaviest.context].function,
                                    heaviestState(weights, match_[heaviest.context].state), weights.total(),
                                    weights, 0, std::make_shared<AllocationFrame>(std::move(frame))});
        }
    }

    /// A recursive context counts once for each node and edge on it.
    void addContext(const WeighedStack& stack) {
        const std::uint64_t weight = stack.weights.total();
        std::vector<NodeId>& path = graph_.contexts[stack.context.index()];
        addTo(graph_.nodes[path.front().index()].inclusive, weight);
        llvm::SmallDenseSet<std::uint32_t, 32> seenNodes;
        llvm::SmallDenseSet<std::pair<std::uint32_t, std::uint32_t>, 32> seenEdges;
        const StackFrame* inner = nullptr;
        for (const StackFrame& frame : llvm::reverse(stack.frames)) {
            const NodeId callee = path.back();
            const NodeId caller = path.emplace_back(nodeOf(frame.function, frame.name, frame.guid));
            CallNode& node = graph_.nodes[caller.index()];
            if (&frame == &stack.frames[stack.holder]) {
                addTo(node.own, weight);
                node.weights += stack.weights;
            }
            const bool isInnermost = seenNodes.insert(caller.index()).second;
            addTo(node.inclusive, isInnermost ? weight : 0);
            const CallKind kind = !inner                           ? CallKind::Allocation
                                  : inner->depth > frame.depth + 1 ? CallKind::Bridge
                                  : inner->isInlined               ? CallKind::Inlined
                                                                   : CallKind::Direct;
            inner = &frame;
            if (!seenEdges.insert({caller.index(), callee.index()}).second)
                continue;
            CallEdge& edge = addCall({caller, callee, kind, recorded(stack, frame).state,
                                      match_[stack.context].info[MemField::AllocCount]},
                                     weight);
            addTo(isInnermost ? edge.weight : edge.returning, weight);
        }
    }

    const Match& match_;
};

} // namespace

CallGraph buildHeapGraph(const std::shared_ptr<const Match>& match, const WeightScale& scale,
                         llvm::ArrayRef<WeighedStack> stacks) {
    return HeapBuilder(match, scale).build(stacks);
}

} // namespace pgolens
