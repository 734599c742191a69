#pragma once

#include "core/support/Problem.h"
#include "core/toolchain/Words.h"

namespace pgolens {

/// The variable that tells the wrapper under which folder to keep its `CrateRecord`s.
constexpr const char* recordsVariable = "PGOLENS_CRATE_RECORDS";

/// Stands between cargo and rustc, as `RUSTC_WRAPPER`, and keeps each crate's IR from before any pass. Flags
/// that are added here change no symbol's hash, and leave those of the user's configuration in force.
/// Returns rustc's exit status.
Expected<int> wrapRustc(const Words& command);

} // namespace pgolens
