#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include <string>

namespace pgolens {

// LLVM's own calls set zstd up anew each time, which costs more than a small part of a pack does.

std::string compressPart(llvm::StringRef plain);
/// False unless the bytes give exactly as many as `plain` has.
bool decompressPart(llvm::StringRef compressed, llvm::SmallVectorImpl<char>& plain);

} // namespace pgolens
