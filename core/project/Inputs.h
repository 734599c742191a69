#pragma once

#include "core/load/CodeOptions.h"
#include "core/load/ProfileOptions.h"
#include "core/match/Match.h"
#include "core/repair/Recovery.h"

#include <string>
#include <vector>

namespace pgolens {

/// All that a user has open.
struct Inputs {
    std::vector<std::string> code;
    std::vector<std::string> profiles;
    /// Together, the code that was trained.
    std::vector<std::string> baselines;
    CodeOptions codeOptions;
    ProfileOptions profileOptions;
    /// Its `remapping` is read from `profileOptions.remapFile`.
    MatchOptions matchOptions;
    RecoveryOptions recoveryOptions;
};

} // namespace pgolens
