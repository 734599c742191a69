#pragma once

#include "core/jobs/RepairJob.h"

namespace pgolens {

/// Repairs the CS layer, if any, of `result.profile`, whose first layer is repaired already, against the code
/// that this first layer gives. No record stays that the compiler would find mismatched. `given` is the
/// profile as trained.
Error repairCsLayer(RepairedProfile& result, const Profile& given, const Inputs& inputs,
                    const Decisions& decisions, Job& job);

} // namespace pgolens
