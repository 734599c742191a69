#pragma once

#include "core/match/Match.h"

namespace pgolens {

/// The units that hold a function, if only inlined, to which the two profiles give other counts, or counts
/// that are hot by the threshold of only one of them. Both matches are of one program.
std::vector<const Unit*> affectedUnits(const Match& before, const Match& after);

} // namespace pgolens
