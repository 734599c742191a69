#pragma once

#include "core/profile/Profile.h"

#include <cstdint>
#include <string>
#include <vector>

// Ways to leave records out of a merge.
namespace pgolens {

/// A record with a count that no run reaches.
struct CorruptRecord {
    std::string function;
    std::uint64_t count = 0;
};

std::vector<CorruptRecord> findCorruptRecords(const Profile& profile);
Profile withoutCorruptRecords(Profile profile);

/// As `llvm-profdata merge --sparse`: without the names of which no instrumentation record counts anything.
Profile withoutUnrunFunctions(Profile profile);

} // namespace pgolens
