#pragma once

#include "core/toolchain/Toolchain.h"

namespace pgolens {

/// For IR that is given as files, which is taken to come from clang's front end.
const Toolchain& irToolchain();

} // namespace pgolens
