#pragma once

#include "core/repair/sample/SamplePlan.h"

namespace pgolens {

/// Some of the profile's records, with their inline trees and contexts, under today's names and locations.
/// None if they need no change.
std::optional<std::vector<SampleRecord>> rewriteRecords(const SampleMoves& moves, const SamplePlan& plan,
                                                        llvm::ArrayRef<const SampleRecord*> old,
                                                        const Job& job);

} // namespace pgolens
