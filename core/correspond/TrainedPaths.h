#pragma once

#include "core/profile/Profile.h"
#include "core/program/Program.h"

#include <memory>

namespace pgolens {

/// The baseline with the names that its local functions had in training. Those names hold the source file's
/// path, or a hash of it, so a copy of the trained code in another folder has other ones. A unit is renamed
/// only if the profile knows it under no name of its own, and under those of a file of the same name. `today`
/// may be null; its units' paths are among the candidates.
std::shared_ptr<const Program> atTrainedPaths(std::shared_ptr<const Program> baseline, const Profile& profile,
                                              ProfileKind kind, const Program* today);

} // namespace pgolens
