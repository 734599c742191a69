#pragma once

#include "core/repair/sample/TreeRewriter.h"

namespace pgolens {

/// Gives the functions of `match` their weight in the repaired profile. `replaced` has the records that were
/// rewritten, and `rewritten` is the match of what they became.
void weighRepair(const SampleMoves& moves, const SamplePlan& plan, const FlatProfile& replaced,
                 const Match& rewritten, const decltype(RewrittenRecords::estimates)& estimates,
                 Match& match);

} // namespace pgolens
