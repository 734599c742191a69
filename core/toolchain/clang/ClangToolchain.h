#pragma once

#include "core/toolchain/Toolchain.h"

namespace pgolens {

/// For compile databases whose commands clang runs.
const Toolchain& clangToolchain();

} // namespace pgolens
