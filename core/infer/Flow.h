#pragma once

#include "core/program/Function.h"

#include <llvm/ADT/Sequence.h>

#include <cstdint>
#include <optional>
#include <vector>

namespace pgolens {

/// Counts by `BlockId` and by `EdgeId`.
struct Flow {
    std::vector<std::uint64_t> blocks;
    std::vector<std::uint64_t> edges;
};

/// Counts that are known for some blocks and edges. They need not agree with each other.
struct PartialFlow {
    explicit PartialFlow(const Function& function)
        : blocks(function.blocks.size()), edges(function.edges.size()) {}

    std::vector<std::optional<std::uint64_t>> blocks;
    /// The first is the function's entry count.
    std::vector<std::optional<std::uint64_t>> edges;
};

/// The blocks that the entry reaches, each before those that it leads to, except along back edges.
std::vector<BlockId> forwardOrder(const Function& function);

/// The indices of a block's edges.
inline auto edgeIndices(const Block& block) {
    return llvm::seq(block.edges.begin, block.edges.end);
}

/// Rounds to the nearest count that a profile can hold.
std::uint64_t toCount(double value);

} // namespace pgolens
