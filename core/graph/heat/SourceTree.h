#pragma once

#include "core/match/Match.h"

namespace pgolens {

/// An index into `SourceTree::nodes`.
using SourceId = Id<struct SourceNode>;

/// A folder, a file or a function.
struct SourceNode {
    /// Of a folder or file; folders that hold nothing else are part of it: "usr/include".
    std::string name;
    /// None for a folder or file.
    FunctionId function;
    SourceId parent;
    /// Heaviest first.
    std::vector<SourceId> children;
    Weights weights;
};

/// The functions that have weight, by folder and file.
struct SourceTree {
    /// The root is the first. Parents come before their children.
    std::vector<SourceNode> nodes;
    /// By `FunctionId`; none for a function without weight.
    std::vector<SourceId> leaves;

    const SourceNode& operator[](SourceId id) const { return nodes[id.index()]; }
};

SourceTree buildSourceTree(const Match& match);

} // namespace pgolens
