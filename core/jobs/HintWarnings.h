#pragma once

#include "core/match/WrongHints.h"
#include "core/project/Inputs.h"

namespace pgolens {

/// Runs LLVM's sample loader, in workers and through the cache, on each unit that has a hint in profiled
/// code. A unit without IR, or one that the loader fails on, is left out. Other kinds need no warnings.
Expected<HintWarnings> loadHintWarnings(const Match& match, const Inputs& inputs, Job& job);

} // namespace pgolens
