#pragma once

#include "core/program/Program.h"

namespace pgolens {

/// The unit whose compiler is the oldest, and so limits the format of a profile. Null if no compiler is
/// known.
const Unit* unitOfOldestCompiler(const Program& program);

} // namespace pgolens
