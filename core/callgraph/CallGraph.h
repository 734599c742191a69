#pragma once

#include "core/diagram/Digraph.h"
#include "core/match/Match.h"

namespace pgolens {

/// An index into `CallGraph::nodes`. A function of the match has the index of its `FunctionId`.
using NodeId = Id<struct CallNode>;

enum class CallKind : std::uint8_t { Direct, Indirect, Inlined, Allocation };

/// "direct", "indirect", "inlined" or "allocation".
llvm::StringRef callKindName(CallKind kind);

/// The contexts that end in one allocating call.
struct AllocationFrame {
    Position position;
    /// Heaviest first.
    std::vector<AllocationId> contexts;
    std::uint64_t count = 0;
    /// Over all `count` allocations, in milliseconds.
    std::uint64_t totalLifetime = 0;
    std::uint64_t coldBytes = 0;
    Weights weights;
};

/// A function of the match, an allocation frame, or a function that is only called.
struct CallNode {
    /// For an allocation frame these name the function that it is in.
    Name name;
    Guid guid = 0;
    /// None for a function that is only called.
    FunctionId function;
    State state = State::Unknown;
    std::uint64_t own = 0;
    std::uint64_t lost = 0;
    /// With all that it calls: exact for MemProf, else shared out among the callers by their counts.
    std::uint64_t inclusive = 0;
    /// Null for a function.
    std::shared_ptr<const AllocationFrame> allocation;
    /// Callers have lower numbers than their callees, but for the calls that close cycles.
    std::uint32_t order = 0;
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
    /// The part of the callee's inclusive weight that comes through it.
    std::uint64_t weight = 0;
};

/// The calls that ran, or that may have run in a function whose counts are lost.
struct CallGraph {
    std::shared_ptr<const Match> match;
    std::vector<CallNode> nodes;
    std::vector<CallEdge> edges;
    /// Its arcs have the numbers of `edges`.
    Digraph shape;
    /// By `AllocationId`: the allocation frame, then the node of each frame, leaf first.
    std::vector<std::vector<NodeId>> contexts;

    const CallNode& operator[](NodeId id) const { return nodes[id.index()]; }
};

CallGraph buildCallGraph(std::shared_ptr<const Match> match);

} // namespace pgolens
