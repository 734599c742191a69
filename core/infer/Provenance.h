#pragma once

#include "core/infer/FlowEstimate.h"
#include "core/infer/Loops.h"

namespace pgolens {

/// Fills in which counts of `flow` are estimates. A count is measured if it is what training counted for that
/// code, or if it follows from measured counts by counted shares. `scale` leads from the known counts to
/// today's.
void markEstimates(const Function& function, const FlowEvidence& evidence, const LoopOrder& order,
                   double scale, EstimatedFlow& flow);

} // namespace pgolens
