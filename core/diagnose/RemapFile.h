#pragma once

#include "core/repair/Recovery.h"

namespace pgolens {

/// The renames among the applied proposals, as a file for `-fprofile-remapping-file` and `--remap`.
/// Renames that the format cannot express, such as those of C functions, are listed in comments.
std::string remappingFor(const Recovery& recovery);

} // namespace pgolens
