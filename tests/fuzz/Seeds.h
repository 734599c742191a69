#pragma once

#include "core/profile/Profile.h"
#include "tests/fuzz/Readers.h"

namespace pgolens::test {

/// One profile of each kind that fits the units in `factsSeeds`.
llvm::ArrayRef<std::shared_ptr<const Profile>> exampleProfiles();

Seeds factsSeeds();
Seeds packSeeds();
Seeds snapshotSeeds();
Seeds cacheSeeds();
Seeds projectSeeds();
Seeds messageSeeds();
Seeds transferSeeds();
Seeds indexedSeeds();

} // namespace pgolens::test
