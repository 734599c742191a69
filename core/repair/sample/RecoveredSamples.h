#pragma once

#include "core/match/Match.h"
#include "core/repair/sample/SampleMoves.h"

#include <set>
#include <utility>

namespace pgolens {

/// By a function's GUID in the profile: its locations whose samples the repair gives to another function.
using MovedLocations = std::set<std::pair<Guid, SampleLocation>>;
/// `repaired` is the match of the rewritten records.
MovedLocations findMovedLocations(const SampleMoves& moves, const SamplePlan& plan, const Match& repaired);

/// `original` with its samples judged again: those that the compiler misplaces by `move` become suspect, and
/// lost ones that it uses in `repaired`, the same function in the repaired profile, become recovered.
/// `move` and `repaired` may be null.
FunctionMatch judgeAgain(const FunctionMatch& original, const SampleMove* move, const FunctionMatch* repaired,
                         const MovedLocations& movedAway, const SampleProfile& profile);

} // namespace pgolens
