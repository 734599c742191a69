#pragma once

#include "core/diagram/Digraph.h"

namespace pgolens {

struct WeightFlow {
    /// By node: its own weight, and its part of the weight of all that it calls.
    std::vector<std::uint64_t> inclusive;
    /// By arc: the part of the callee's inclusive weight that is due to it.
    std::vector<std::uint64_t> carried;
};

/// Hands each node's `own` weight up to its callers, taking all calls of a function to cost the same.
/// An arc's weight is its number of calls, and not 0. `unknownCalls` come from no node, and keep their part.
/// Weight that goes round a cycle counts once for each function on it.
WeightFlow shareOutWeight(const Digraph& calls, llvm::ArrayRef<std::uint64_t> own,
                          llvm::ArrayRef<std::uint64_t> unknownCalls);

} // namespace pgolens
