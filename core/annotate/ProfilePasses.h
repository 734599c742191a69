#pragma once

#include "core/annotate/UnitRequest.h"

namespace pgolens {

class Replay;

/// The stage of the first loader that `profiles` need.
Stage stageOf(const LoaderFiles& profiles);

/// Fails where LLVM's loaders would put counts in the wrong places, and adds a warning where they may.
Error checkFit(const Replay& replay, const LoaderFiles& profiles, std::vector<std::string>& warnings);

/// Runs LLVM's loader passes, and between them what clang runs there. Faults go to the module's context.
Error loadProfiles(Replay& replay, const LoaderFiles& profiles);

/// Runs the passes that act on value profiles.
void promoteValues(Replay& replay);

} // namespace pgolens
