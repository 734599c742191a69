#pragma once

#include "core/annotate/UnitRequest.h"

namespace pgolens {

class Replay;

/// The stage of the first loader that `profiles` need.
Stage stageOf(const LoaderFiles& profiles);

/// Runs LLVM's loader passes, and between them what clang runs there. Faults go to the module's context.
void loadProfiles(Replay& replay, const LoaderFiles& profiles);

/// Runs the passes that act on value profiles.
void promoteValues(Replay& replay);

} // namespace pgolens
