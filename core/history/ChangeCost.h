#pragma once

#include "core/git/Repository.h"
#include "core/history/NewLosses.h"

namespace pgolens {

/// What the change from a commit to the files on disk loses.
struct ChangeCost {
    Commit since;
    NewLosses losses;
    /// Lost weight of units that do not compile at that commit. It may or may not be new.
    std::uint64_t unchecked = 0;
    /// What the figures leave out, in sentences.
    std::vector<std::string> notes;
};

} // namespace pgolens
