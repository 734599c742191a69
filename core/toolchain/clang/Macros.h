#pragma once

#include "core/program/BuildFacts.h"
#include "core/toolchain/clang/FrontEndJob.h"

namespace pgolens {

/// The macros that may switch code on or off, from what `clang -E -dD` printed: those of the command, and
/// those of the project's own files that a condition tests or that are 0 or 1. The files that the text names
/// are read from the working folder.
std::vector<Macro> macrosIn(llvm::StringRef preprocessed);

/// Only those of the command, which need no run of the preprocessor, with their tests in `projectFiles`.
std::vector<Macro> macrosOfCommand(const FrontEndJob& job, llvm::ArrayRef<std::string> projectFiles);

} // namespace pgolens
