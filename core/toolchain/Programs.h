#pragma once

#include "core/support/Process.h"

#include <llvm/ADT/StringRef.h>

#include <string>

namespace pgolens {

/// The path of the program that a shell in `directory` would run; empty if there is none.
std::string findProgram(llvm::StringRef name, llvm::StringRef directory);

/// Changes when the program does. Programs are too large to read on every run, and are replaced rather than
/// edited.
std::string identityOfProgram(const std::string& path);

/// Runs a compiler in the working folder, from a process that is itself stopped by killing its group.
Expected<ProcessResult> runTool(std::vector<std::string> command);

/// The line of a compiler's messages that says why it failed, or else how it ended.
std::string causeOf(const ProcessResult& result);

/// The files that the first rule of a dependency file, as `-MD` writes it, depends on.
std::vector<std::string> prerequisitesOf(llvm::StringRef rule);

} // namespace pgolens
