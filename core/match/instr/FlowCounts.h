#pragma once

#include "core/profile/InstrProfile.h"
#include "core/program/Function.h"

namespace pgolens {

/// What the loader derives from a function's counters.
struct FlowCounts {
    /// By `BlockId`.
    std::vector<std::uint64_t> blocks;
    /// By `EdgeId`.
    std::vector<std::uint64_t> edges;
    /// The true side of each of `Function::selects`.
    std::vector<std::uint64_t> selects;
    /// The entry block's count, and at least 1 if any block ran.
    std::uint64_t entry = 0;
};

/// How many counters the function has under the profile's flags.
std::size_t counterCount(const Function& function, const InstrProfile& profile);

/// Spreads `counterCount` counters over all edges and blocks, by conservation of flow.
FlowCounts spreadCounters(const Function& function, const InstrProfile& profile,
                          llvm::ArrayRef<std::uint64_t> counters);

} // namespace pgolens
