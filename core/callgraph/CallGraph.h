#pragma once

#include "core/callgraph/Stacks.h"
#include "core/callgraph/WeightFlow.h"
#include "core/diagram/Digraph.h"
#include "core/diagram/WeightScale.h"

namespace pgolens {

/// An index into `CallGraph::nodes`. A function of the match has the index of its `FunctionId`.
using NodeId = Id<struct CallNode>;

enum class CallKind : std::uint8_t {
    Direct,
    Indirect,
    Inlined,
    Allocation,
    /// It stands for paths through functions that are left out.
    Bridge,
    /// From `CallGraph::unknownCallers`.
    Unknown,
};

/// "direct", "indirect", "inlined" and so on.
llvm::StringRef callKindName(CallKind kind);

/// The contexts that end in one allocating call.
struct AllocationFrame {
    Position position;
    /// Heaviest first.
    std::vector<AllocationId> contexts;
    std::uint64_t count = 0;
    /// Over all `count` allocations, in milliseconds.
    std::uint64_t totalLifetime = 0;
    std::uint64_t bytes = 0;
    std::uint64_t coldBytes = 0;
};

/// A function of the match, an allocation frame, a function that is only called, or the unknown callers.
struct CallNode {
    /// For an allocation frame these name the function that it is in.
    Name name;
    Guid guid = 0;
    /// None for a function that is only called.
    FunctionId function;
    State state = State::Unknown;
    std::uint64_t own = 0;
    /// The same by state.
    Weights weights;
    /// With all that it calls: exact for MemProf, else shared out among the callers by their counts.
    std::uint64_t inclusive = 0;
    /// Null for a function.
    std::shared_ptr<const AllocationFrame> allocation;
    /// Callers have lower numbers than their callees, but for the calls that close cycles.
    std::uint32_t order = 0;
    /// A filter leaves it out, so it has neither weight nor edges.
    bool isFilteredOut = false;
    /// A filter has moved or scaled its own weight by an estimate.
    bool isOwnEstimated = false;
};

/// All calls of one kind from one function to another.
struct CallEdge {
    NodeId from;
    NodeId to;
    CallKind kind = CallKind::Direct;
    State state = State::Unknown;
    /// Calls, samples at the call, or allocations. 0 where the caller's counts are lost, or no sample caught
    /// it.
    std::uint64_t count = 0;
    /// The part of the caller's inclusive weight that lies below it. A node's edges never carry more than it
    /// has, since weight that comes back to the caller counts at the innermost call alone.
    std::uint64_t weight = 0;
    /// The weight that also passes it, on its way back to the caller.
    std::uint64_t returning = 0;

    std::uint64_t passing() const { return llvm::SaturatingAdd(weight, returning); }
};

/// The calls that ran, or that may have run in a function whose counts are lost.
struct CallGraph {
    std::shared_ptr<const Match> match;
    WeightScale scale;
    /// The filter in words; empty for none.
    std::string filter;
    std::vector<CallNode> nodes;
    std::vector<CallEdge> edges;
    /// Its arcs have the numbers of `edges`, and all weight that passes them.
    Digraph shape;
    /// The heaviest function that nothing calls, usually `main`; none if there is none.
    NodeId root;
    /// It has all weight that is not below `root`, and calls the functions that this weight is known to be
    /// below. None if there is no such weight.
    NodeId unknownCallers;
    /// By `AllocationId`: the allocation frame, then the node of each frame, leaf first. Empty for a context
    /// that does not count.
    std::vector<std::vector<NodeId>> contexts;

    const CallNode& operator[](NodeId id) const { return nodes[id.index()]; }
    /// Whether weight is known to lie below calls, and not only inferred from their counts.
    bool isExact() const { return match->traits().weighsAllocations; }
    bool isInclusiveEstimated(const CallNode& node) const {
        return !isExact() && (node.isOwnEstimated || node.inclusive != node.own);
    }
};

/// The graph of the whole profile.
CallGraph buildCallGraph(const std::shared_ptr<const Match>& match);

/// The graph of some allocation contexts.
CallGraph buildHeapGraph(const std::shared_ptr<const Match>& match, const WeightScale& scale,
                         llvm::ArrayRef<WeighedStack> stacks);

/// The calls of a profile that counts them, before any weight is handed up.
struct CountedCalls {
    /// Its edges have no weight, and it has no shape.
    CallGraph graph;
    CallRates rates;
    /// By arc of `rates`.
    std::vector<std::uint32_t> edgeOfCall;
};

CountedCalls countCalls(const std::shared_ptr<const Match>& match);

/// Hands the nodes' own weights up. Those that are filtered out only pass weight on, and are then bridged.
CallGraph weighCalls(CountedCalls calls);

} // namespace pgolens
