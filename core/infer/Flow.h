#pragma once

#include "core/program/Function.h"

#include <optional>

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

/// The conserved flow that is closest to what is known, by LLVM's minimum-cost flow.
Flow conserveFlow(const Function& function, const PartialFlow& known);

} // namespace pgolens
