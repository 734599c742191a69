#pragma once

#include <llvm/ADT/StringRef.h>

namespace pgolens {

/// The release, as in "0.1.0".
llvm::StringRef version();

} // namespace pgolens
