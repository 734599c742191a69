#pragma once

#include "core/repair/sample/SamplePlan.h"

namespace pgolens {

/// Gives each call that `move` finds new, and that runs, what new training would: an inlined instance if the
/// callee is small, and else a target. `record` is already at today's locations.
void describeNewCalls(SampleRecord& record, const SampleMove& move, const SampleMoves& moves);

} // namespace pgolens
