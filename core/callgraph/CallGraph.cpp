#include "core/callgraph/CallGraph.h"

#include "core/callgraph/WeightFlow.h"
#include "core/diagram/Labels.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/MapVector.h>

#include <map>

namespace pgolens {
namespace {

void addTo(std::uint64_t& sum, std::uint64_t amount) {
    sum = llvm::SaturatingAdd(sum, amount);
}

class Builder {
public:
    explicit Builder(std::shared_ptr<const Match> match) : match_(*match), index_(*match) {
        graph_.match = std::move(match);
    }

    CallGraph build() {
        for (const auto& [index, function] : llvm::enumerate(match_.functions))
            graph_.nodes.push_back({function->name, function->guid, FunctionId(index), function->state,
                                    function->weights.total(), function->weights.lost()});
        if (match_.traits().weighsAllocations) {
            addAllocationFrames();
            for (std::size_t index = 0; index < match_.allocations.size(); ++index)
                addContext(AllocationId(index));
        } else {
            for (const auto& [index, function] : llvm::enumerate(match_.functions)) {
                addCalls(NodeId(index), *function);
                if (match_.traits().countsBlocks && function->code)
                    addInlinedCode(NodeId(index), *function);
            }
            if (isSampleKind(match_.kind))
                addUnsampledCalls();
            estimateWeights();
        }
        for (auto [edge, states] : llvm::zip(graph_.edges, edgeStates_))
            edge.state = heaviestState(states, edge.state);
        graph_.shape = shapeBy(&CallEdge::weight);
        std::uint32_t order = graph_.nodes.size();
        for (const std::uint32_t index : graph_.shape.postOrder())
            graph_.nodes[index].order = --order;
        return std::move(graph_);
    }

private:
    NodeId nodeOf(Name name, Guid guid) {
        if (const FunctionId function = index_.find(guid))
            return NodeId(function.index());
        const auto [entry, isNew] = others_.try_emplace(guid, graph_.nodes.size());
        if (isNew)
            graph_.nodes.push_back({name, guid});
        return entry->second;
    }

    /// `importance` decides which state the edge gets when its calls differ.
    std::uint32_t addCall(const CallEdge& call, std::uint64_t importance) {
        const auto [entry, isNew] = edgeNumbers_.try_emplace(
            {call.from.index(), call.to.index(), static_cast<unsigned>(call.kind)}, graph_.edges.size());
        if (isNew) {
            graph_.edges.push_back(call);
            edgeStates_.emplace_back();
        } else {
            addTo(graph_.edges[entry->second].count, call.count);
        }
        edgeStates_[entry->second].add(call.state, importance);
        return entry->second;
    }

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
    /// from
    /// one function alone, was called from there.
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

    Digraph shapeBy(std::uint64_t CallEdge::* weight) const {
        std::vector<Arc> arcs;
        arcs.reserve(graph_.edges.size());
        for (const CallEdge& edge : graph_.edges)
            arcs.push_back({edge.from.index(), edge.to.index(), edge.*weight});
        return {graph_.nodes.size(), std::move(arcs)};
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
    void estimateWeights() {
        const Digraph shape = shapeBy(&CallEdge::count);
        std::vector<Arc> calls;
        std::vector<std::uint32_t> edgeOfCall;
        std::vector<std::uint64_t> own;
        std::vector<std::uint64_t> unknownCalls;
        for (const auto& [index, node] : llvm::enumerate(graph_.nodes)) {
            // Instrumentation counts inlined code as the caller's own.
            const auto numbers = llvm::make_filter_range(shape.entering(index), [&](std::uint32_t number) {
                return graph_.edges[number].kind != CallKind::Inlined || !match_.traits().countsBlocks;
            });
            const auto claimOf = [&](const Arc& arc) {
                return arc.weight == 0 ? static_cast<double>(graph_.nodes[arc.from].own) + 1 : 0;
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
                if (arc.weight == 0)
                    arc.weight =
                        std::max<std::uint64_t>(partOf(unexplained, claimOf(arc) / claims), explained == 0);
                if (arc.weight > 0) {
                    calls.push_back(arc);
                    edgeOfCall.push_back(number);
                }
            }
            own.push_back(node.own);
            const bool isExact = match_.traits().countsBlocks && node.state == State::Matched;
            unknownCalls.push_back(isExact && claims == 0 ? unexplained : 0);
        }
        const WeightFlow flow = shareOutWeight({graph_.nodes.size(), std::move(calls)}, own, unknownCalls);
        for (auto [node, inclusive] : llvm::zip(graph_.nodes, flow.inclusive))
            node.inclusive = inclusive;
        for (const auto& [number, carried] : llvm::zip(edgeOfCall, flow.carried))
            graph_.edges[number].weight = carried;
    }

    void addAllocationFrames() {
        std::map<std::tuple<Guid, std::uint32_t, std::uint32_t>, AllocationFrame> frames;
        for (const auto& [index, context] : llvm::enumerate(match_.allocations)) {
            if (context.frames.empty())
                continue;
            const FrameMatch& leaf = context.frames.front();
            AllocationFrame& frame = frames[{leaf.guid, leaf.position.lineOffset, leaf.position.column}];
            const std::uint64_t bytes = context.info[MemField::TotalSize];
            if (frame.position.line == 0)
                frame.position = leaf.position;
            frame.contexts.emplace_back(index);
            frame.weights.add(context.state, bytes);
            addTo(frame.count, context.info[MemField::AllocCount]);
            addTo(frame.totalLifetime, context.info[MemField::TotalLifetime]);
            addTo(frame.coldBytes, context.hint == AllocationHint::Cold ? bytes : 0);
        }
        graph_.contexts.resize(match_.allocations.size());
        for (auto& [key, frame] : frames) {
            std::ranges::sort(frame.contexts, std::greater(), [&](AllocationId id) {
                return std::pair(match_[id].info[MemField::TotalSize], id);
            });
            for (const AllocationId context : frame.contexts)
                graph_.contexts[context.index()] = {NodeId(graph_.nodes.size())};
            const AllocationMatch& heaviest = match_[frame.contexts.front()];
            graph_.nodes.push_back({heaviest.frames.front().name, heaviest.frames.front().guid,
                                    heaviest.function, heaviestState(frame.weights, heaviest.state),
                                    frame.weights.total(), frame.weights.lost(), 0,
                                    std::make_shared<AllocationFrame>(std::move(frame))});
        }
    }

    /// A recursive context counts once for each node and edge on it.
    void addContext(AllocationId id) {
        const AllocationMatch& context = match_[id];
        const std::uint64_t bytes = context.info[MemField::TotalSize];
        std::vector<NodeId>& path = graph_.contexts[id.index()];
        llvm::SmallDenseSet<std::pair<std::uint32_t, std::uint32_t>, 32> seenEdges;
        for (const auto& [index, frame] : llvm::enumerate(context.frames)) {
            const NodeId callee = path.back();
            path.push_back(nodeOf(frame.name, frame.guid));
            if (!seenEdges.insert({path.back().index(), callee.index()}).second)
                continue;
            const CallKind kind = index == 0                            ? CallKind::Allocation
                                  : context.frames[index - 1].isInlined ? CallKind::Inlined
                                                                        : CallKind::Direct;
            const CallEdge call = {path.back(), callee, kind, frame.state,
                                   context.info[MemField::AllocCount]};
            addTo(graph_.edges[addCall(call, bytes)].weight, bytes);
        }
        llvm::SmallDenseSet<std::uint32_t, 32> seenNodes;
        for (const NodeId node : path)
            if (seenNodes.insert(node.index()).second)
                addTo(graph_.nodes[node.index()].inclusive, bytes);
    }

    const Match& match_;
    FunctionIndex index_;
    CallGraph graph_;
    std::unordered_map<Guid, NodeId> others_;
    llvm::DenseMap<std::tuple<std::uint32_t, std::uint32_t, unsigned>, std::uint32_t> edgeNumbers_;
    std::vector<Weights> edgeStates_;
};

} // namespace

llvm::StringRef callKindName(CallKind kind) {
    constexpr std::array<llvm::StringRef, 4> names = {"direct", "indirect", "inlined", "allocation"};
    return names[static_cast<std::size_t>(kind)];
}

CallGraph buildCallGraph(std::shared_ptr<const Match> match) {
    return Builder(std::move(match)).build();
}

} // namespace pgolens
