#pragma once

#include "core/match/Match.h"

namespace pgolens {

/// LLVM's full context id. Of one frame it is that frame's stack id. The inline flags are no part of it.
std::uint64_t contextIdOf(llvm::ArrayRef<MemFrame> stack);

/// `NotCold`, `Cold` or `Hot`, as LLVM decides it.
AllocationHint classify(const AllocationInfo& info, const MatchOptions& options);

/// Which of two entries with one context id the loader keeps: the larger, and on a tie the one that is not
/// cold.
bool outranks(const AllocationInfo& challenger, const AllocationInfo& holder, const MatchOptions& options);

/// Each context of the profile once, without state, in the order of the records. Where a record has several
/// entries for it, their totals add up, and the class is that of the entry that the loader keeps.
std::vector<AllocationMatch> contextsOf(const MemProfile& profile, const MatchOptions& options);

} // namespace pgolens
