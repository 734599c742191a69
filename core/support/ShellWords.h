#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <string>

namespace pgolens {

/// A command for people to read or paste: a POSIX shell splits it into exactly `words`.
std::string shellWords(llvm::ArrayRef<std::string> words);

} // namespace pgolens
