#pragma once

#include "core/program/Unit.h"
#include "core/support/Problem.h"

namespace pgolens {

/// A unit of a snapshot of version 1: a checksum, a size, and the compressed bytes of Unit.fbs.
Expected<Unit> unpackFirstFormat(llvm::StringRef bytes);

/// The same after decompression. Whatever the bytes are, a unit that this returns has passed `checkFunction`.
Expected<Unit> decodeFirstFormat(llvm::StringRef bytes);

} // namespace pgolens
