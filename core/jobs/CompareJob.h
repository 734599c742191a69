#pragma once

#include "core/compare/ProfileDiff.h"
#include "core/jobs/RepairJob.h"

namespace pgolens {

/// Compares the layer of `first`, repaired, with the same layer of `second`. For `open`, see `repairedMatch`.
Expected<ProfileDiff> compareRepaired(const Analysis& first,
                                      llvm::ArrayRef<std::shared_ptr<const Analysis>> open,
                                      std::shared_ptr<const Profile> second, ProfileKind secondKind,
                                      const Inputs& inputs, const Decisions& decisions, Job& job);

} // namespace pgolens
