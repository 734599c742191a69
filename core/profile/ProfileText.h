#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace pgolens {

/// Text as LLVM's readers need it: no byte-order mark, Unix line ends, and no spaces at the end of a line.
std::string cleanProfileText(llvm::StringRef text);

} // namespace pgolens
