#pragma once

#include "core/profile/Profile.h"
#include "core/program/Program.h"

#include <memory>

namespace pgolens {

/// Bare IR with the names that the probe build behind `profile` gives it; see `UniqueNames`. Other code, and
/// null, come back as they are.
std::shared_ptr<const Program> withProbeNames(std::shared_ptr<const Program> program, const Profile& profile);

} // namespace pgolens
