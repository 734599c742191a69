#pragma once

#include "core/program/BuildFacts.h"
#include "core/toolchain/clang/FrontEndJob.h"

namespace llvm {
class Module;
} // namespace llvm

namespace pgolens {

/// The macros that may switch code on or off, from what `clang -E -dD` printed: those of the command, and
/// those of the project's own files that a condition tests or that are 0 or 1. The files that the text names
/// are read from the working folder.
std::vector<Macro> macrosIn(llvm::StringRef preprocessed);

/// The same from a module that `job` made with `-debug-info-macro`, which saves running the preprocessor.
/// Nothing if the module has no such record, or names files that are not there.
std::optional<std::vector<Macro>> macrosIn(const llvm::Module& module, const FrontEndJob& job);

/// Only those of the command, which need no run of the preprocessor, with their tests in `projectFiles`.
std::vector<Macro> macrosOfCommand(const FrontEndJob& job, llvm::ArrayRef<std::string> projectFiles);

/// Whether the file has `#pragma GCC system_header`, or clang's spelling of it.
bool declaresSystemHeader(const std::string& path);
/// Whether the file names a macro that profile flags define.
bool testsProfileFlags(const std::string& path);

} // namespace pgolens
