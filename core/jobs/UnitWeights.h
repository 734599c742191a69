#pragma once

#include "core/match/Match.h"

namespace pgolens {

/// A guess at how much of a profile's weight each unit holds, before any is compiled: the heaviest functions
/// share theirs among the files that name them. `profile` needs no code.
std::vector<std::uint64_t> guessUnitWeights(const Match& profile, llvm::ArrayRef<UnitSource> units,
                                            const Job& job);

} // namespace pgolens
