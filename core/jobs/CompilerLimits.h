#pragma once

#include "core/match/Match.h"
#include "core/support/Problem.h"

namespace pgolens {

/// Fails if `program` comes from another clang, whose order of counters is not known for this profile's
/// flags.
Error checkCounterOrder(const Profile& profile, ProfileKind kind, const Program& program);

/// Fails if the compiler of the matched code could not use a repaired profile.
Error checkCompilerTakesRepair(const Match& match);

/// Cuts the long hashes of a repaired front-end profile, if it is for a compiler whose index has short ones.
void fitHashesToCompiler(Profile& repaired, const Match& match);

/// The indexed version for a repaired profile: the user's choice, else the one of the matched code's
/// compiler. None if neither is known.
Expected<std::optional<unsigned>> indexVersionFor(const Match& match, std::optional<unsigned> chosen);

} // namespace pgolens
