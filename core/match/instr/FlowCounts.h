#pragma once

#include "core/profile/InstrProfile.h"
#include "core/program/FunctionSummary.h"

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

/// Whether a record of `profile` with this hash is for the function as it is.
bool hashFits(std::uint64_t hash, const FunctionHead& function, const InstrProfile& profile);

/// Whether the counters of two functions with the same blocks stand in the same places.
bool hasSameCounters(const Function& one, const Function& other, const InstrProfile& profile);

/// Whether the function's record has to list its value sites of this kind. The front end profiles none unless
/// it is asked to, and the CS layer only sizes.
bool hasValueSites(const FunctionHead& function, const InstrProfile& profile, ValueKind kind);

/// How many counters the function has under the profile's flags.
std::size_t counterCount(const Function& function, const InstrProfile& profile);
std::size_t counterCount(const FunctionSummary& function, const InstrProfile& profile);

/// Whether the record has the function's hash, and its number of counters.
bool recordFits(const InstrRecord& record, const FunctionSummary& function, const InstrProfile& profile);

/// Spreads `counterCount` counters over all edges and blocks, by conservation of flow.
FlowCounts spreadCounters(const Function& function, const InstrProfile& profile,
                          llvm::ArrayRef<std::uint64_t> counters);

/// The counters of a run with these counts: the inverse of `spreadCounters`.
std::vector<std::uint64_t> gatherCounters(const Function& function, const InstrProfile& profile,
                                          const FlowCounts& counts);

} // namespace pgolens
