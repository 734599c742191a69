#pragma once

#include "core/match/Match.h"
#include "core/support/Job.h"

#include <memory>
#include <string>

namespace pgolens {

/// Reads the profile of a short run that is to top up that of `match`. Refuses one of another kind, and one
/// that is not of today's code.
Expected<std::shared_ptr<const Profile>> loadTopUp(const std::string& path, const Match& match, Job& job);

} // namespace pgolens
