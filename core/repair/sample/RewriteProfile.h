#pragma once

#include "core/repair/sample/TreeRewriter.h"
#include "core/support/Job.h"

#include <optional>
#include <vector>

namespace pgolens {

/// Some of the profile's records, with their inline trees and contexts, under today's names and locations,
/// and with records for the new functions that they give samples to. None if they need no change. `topUp` may
/// be null.
std::optional<RewrittenRecords> rewriteRecords(const SampleMoves& moves, const SamplePlan& plan,
                                               const SampleTopUp* topUp,
                                               llvm::ArrayRef<const SampleRecord*> old, const Job& job);

/// Bare IR lacks the unique names that a probe build gives to local functions, and the profile cannot supply
/// that of a renamed one. This derives it from the old name.
void giveUniqueNames(std::vector<SampleRecord>& records, const SampleMoves& moves, const SamplePlan& plan);

} // namespace pgolens
