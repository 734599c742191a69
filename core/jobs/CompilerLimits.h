#pragma once

#include "core/load/ProfileFiles.h"
#include "core/match/Match.h"

namespace pgolens {

/// Fails if `program` comes from another clang, whose order of counters is not known for this profile's
/// flags.
Error checkCounterOrder(const Profile& profile, ProfileKind kind, const Program& program);

/// Fails if the compiler of the matched code could not use a repaired profile in this format.
Error checkCompilerTakesRepair(const Match& match, ProfileFormat format);

} // namespace pgolens
