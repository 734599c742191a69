#pragma once

#include "core/profile/Profile.h"

#include <optional>
#include <string>

namespace pgolens {

struct ProfileOptions {
    /// The layer to take from a file that has several.
    std::optional<ProfileKind> kind;
    /// The profiled program, for raw MemProf profiles and for the names of frames.
    std::string binary;
    std::string remapFile;
};

} // namespace pgolens
