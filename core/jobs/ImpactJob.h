#pragma once

#include "core/impact/Impact.h"
#include "core/jobs/Analysis.h"

namespace pgolens {

struct ImpactRequest {
    /// A profile to take in place of the repaired one; empty for none.
    std::string against;
    /// Also compile the units whose own counts are the same in both profiles.
    bool compilesAllUnits = false;
    /// Fill in `Impact::objects`.
    bool keepsObjects = false;
};

/// Why the impact of this layer on this code cannot be measured, and what would help; empty if it can.
std::string whyNoImpact(const Match& match);

/// Compiles the affected units with the profile of `analysis` and with the repaired one, and compares what
/// the compiler did. A unit that fails is listed, and the others still count. Nothing of the build is
/// written.
Expected<Impact> measureImpact(const Analysis& analysis, const Inputs& inputs, const Decisions& decisions,
                               const ImpactRequest& request, Job& job);

} // namespace pgolens
