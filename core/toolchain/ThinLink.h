#pragma once

#include "core/program/UnitSource.h"
#include "core/support/Problem.h"

#include <llvm/ADT/StringRef.h>

namespace llvm {
class Module;
} // namespace llvm

// Under ThinLTO the link inlines, and so it is the link that loads the CS layer. With --save-temps, lld
// leaves each module on disk at several steps, as "main.o.3.import.bc".
namespace pgolens {

/// Whether the file is one of those, the link's index, or the object beside them, which is bitcode too.
bool isLinkTemporary(llvm::StringRef path);
/// Whether it is a module as the link's optimiser got it.
bool isLinkInput(llvm::StringRef path);

/// A module keeps no more of the first layer that it was compiled with than its summary. These spell that.
std::string summaryOfFirstLayer(const llvm::Module& module);
Expected<std::string> summaryOfFirstLayer(const std::string& indexedProfile);
/// A module that was compiled without a profile fits any.
bool fitsFirstLayer(llvm::StringRef ofModule, llvm::StringRef ofProfile);

/// Fails unless the link's passes can be replayed on this module, and it was compiled with
/// `source.appliedProfile`.
Error checkLinkInput(const llvm::Module& module, const UnitSource& source);

} // namespace pgolens
