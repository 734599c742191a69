#pragma once

#include "core/match/Match.h"

namespace pgolens {

/// Each fills in the functions of a `match` that has its inputs, and what else belongs to its kind.
void matchInstr(Match& match, Job& job);
void matchSamples(Match& match, Job& job);
void matchMemory(Match& match, Job& job);

} // namespace pgolens
