#pragma once

#include "core/match/Match.h"

namespace pgolens {

/// By `AllocationId` of `match`: the hint that the compiler gives the context's allocation under the
/// `repaired` profile. None where that cannot be told.
std::vector<std::optional<AllocationHint>> hintsAfterRepair(const Match& match, Profile repaired, Job& job);

/// The hint that the compiler gives the allocation that takes the context; `None` for a lost context.
AllocationHint attachedHint(const Match& match, const AllocationMatch& context);

} // namespace pgolens
