#pragma once

#include "core/compare/Difference.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace pgolens {

/// An index into `SourceTree::nodes`.
using SourceId = Id<struct SourceNode>;

/// What one or more functions hold.
struct Amounts {
    Weights weights;
    /// Only in a tree that compares two profiles.
    Difference difference;
    /// What an area stands for.
    double size = 0;

    void add(const Amounts& other);
};

/// A folder, a file or a function.
struct SourceNode {
    /// Of a folder or file; folders that hold nothing else are part of it: "usr/include".
    std::string name;
    /// None for a folder or file.
    FunctionId function;
    SourceId parent;
    /// Largest first.
    std::vector<SourceId> children;
    Amounts amounts;
};

/// The functions that have weight, by folder and file. Where the file is unknown, they are by namespace.
/// Those of Rust are by crate.
struct SourceTree {
    /// The root is the first. Parents come before their children.
    std::vector<SourceNode> nodes;
    /// By `FunctionId`; none for a function without weight.
    std::vector<SourceId> leaves;
    bool compares = false;

    const SourceNode& operator[](SourceId id) const { return nodes[id.index()]; }
};

/// A function's size is its weight. With `differences` it is the greater of its two shares, so that one that
/// became hot is as large as one that went cold. `weightsOf` replaces the weights of the match.
SourceTree buildSourceTree(const Match& match, llvm::ArrayRef<Difference> differences = {},
                           llvm::function_ref<Weights(FunctionId)> weightsOf = nullptr);

} // namespace pgolens
