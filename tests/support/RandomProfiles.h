#pragma once

#include "core/profile/Profile.h"

namespace pgolens::test {

/// A small profile with every feature of its kind. Those of different seeds are runs of one program: they
/// share some functions, and a function has the same shape in each.
Profile randomProfile(ProfileKind kind, unsigned seed);

/// Every count of a profile added up; for MemProf, the bytes.
std::uint64_t sumOfCounts(const Profile& profile);

/// Whether all layers hold the same, in whatever order instrumentation records and their values are.
bool haveSameContent(const Profile& one, const Profile& other);

} // namespace pgolens::test
