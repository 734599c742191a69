#pragma once

#include "core/profile/Profile.h"
#include "core/program/Program.h"
#include "core/support/Job.h"

namespace pgolens {

/// Gives bare IR, today's and the trained, the names that a probe build gives it; see `UniqueNames`. A static
/// C function that was renamed takes its parameter types from its old name. Either program may be null.
void giveProbeNames(const Profile& profile, ProfileKind kind, std::shared_ptr<const Program>& program,
                    std::shared_ptr<const Program>& baseline, const Job& job);

} // namespace pgolens
