#pragma once

#include "core/toolchain/Toolchain.h"

namespace pgolens {

/// For Cargo projects. A project is listed as one source, which `unitsOf` builds; its units are the codegen
/// units of its crates.
const Toolchain& rustcToolchain();

} // namespace pgolens
