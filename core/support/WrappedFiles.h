#pragma once

#include "core/support/Problem.h"

#include <llvm/ADT/StringRef.h>

namespace pgolens {

/// Fails, with the remedy, if a file that starts with `head` only stands in for the real one: a pointer of
/// Git LFS, or a compressed file.
Error checkIsNotWrapped(llvm::StringRef head, llvm::StringRef path);

} // namespace pgolens
