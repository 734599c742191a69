#pragma once

#include "core/callgraph/FilteredProfile.h"

namespace pgolens {

/// An index into `ContextTree::nodes`.
using ContextId = Id<struct ContextNode>;

/// One function at the end of one path from the root.
struct ContextNode {
    Name name;
    Guid guid = 0;
    /// None for the root, and for a frame without a record.
    FunctionId function;
    ContextId parent;
    std::uint32_t depth = 0;
    /// Heaviest first.
    std::vector<ContextId> children;
    /// The weight of all stacks that pass through it, the part of that which is lost, and the part of that
    /// which repair wins back.
    std::uint64_t total = 0;
    std::uint64_t lost = 0;
    std::uint64_t recovered = 0;
    /// The weight of the stacks that end here.
    std::uint64_t own = 0;
    /// Of its function.
    State state = State::Unknown;
    bool isInlined = false;
};

enum class TreeDirection : std::uint8_t {
    /// The root's children are the outermost callers.
    TopDown,
    /// They are the functions that hold the weight, and their children are their callers.
    BottomUp,
};

/// A profile's stacks, merged: inline trees and calling contexts of samples, or allocation contexts.
struct ContextTree {
    /// The root is the first, and stands for the whole profile. Parents come before their children.
    std::vector<ContextNode> nodes;
    /// By `FunctionId`: its heaviest frame, or none.
    std::vector<ContextId> heaviest;

    const ContextNode& operator[](ContextId id) const { return nodes[id.index()]; }
};

/// Whether the kind of profile has stacks at all.
bool hasContexts(ProfileKind kind);

ContextTree buildContextTree(const FilteredProfile& profile, TreeDirection direction);

struct FoundFrames {
    /// By `ContextId`.
    std::vector<bool> isFound;
    /// Those with no such frame above them, heaviest first.
    std::vector<ContextId> outermost;
    /// Of the stacks that hold one. A stack that holds several counts once.
    std::uint64_t weight = 0;
};

/// `isWanted` is asked once for each function.
FoundFrames findFrames(const ContextTree& tree, llvm::function_ref<bool(const ContextNode&)> isWanted);

} // namespace pgolens
