#pragma once

#include "core/toolchain/clang/FrontEndJob.h"

#include <llvm/IR/Module.h>

namespace pgolens {

/// The job's source file, and those that the module's code has positions in. Absolute, with any prefix map
/// undone. They stand in for a list of dependencies, which the compiler writes only when it is done.
std::vector<std::string> compiledFilesOf(const llvm::Module& module, const FrontEndJob& job);

/// Whether the file is in one of the job's folders of system headers.
bool isSystemHeader(llvm::StringRef file, const FrontEndJob& job);

} // namespace pgolens
