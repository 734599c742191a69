#pragma once

#include "core/profile/Profile.h"

#include <cstdint>

// Each release of LLVM reads indexed instrumentation profiles up to its own version of that format.
namespace pgolens {

/// Before version 7, front-end profiles had no counters for `&&` and `||`.
inline constexpr unsigned oldestIndexVersion = 7;
/// The first that can hold vtables, counts of loop entries, and the MemProf format that pgolens writes.
inline constexpr unsigned recentIndexVersion = 12;
inline constexpr unsigned newestIndexVersion = 13;

/// With version 13, clang began to cut the hashes of front-end profiles to these bits. Given an older
/// version, it still expects all 64.
inline constexpr std::uint64_t shortHashMask = ~std::uint64_t(0) >> 4;

/// The newest version that this major release of clang reads.
unsigned indexVersionOfClang(unsigned release);

/// The newest version in which a compiler can still use all of the profile.
unsigned bestIndexVersion(const Profile& profile);

} // namespace pgolens
