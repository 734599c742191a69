#pragma once

#include "core/support/Process.h"

#include <llvm/ADT/ArrayRef.h>

namespace pgolens {

/// Changes to the environment that make a program find the repository by its folder. A git hook would
/// otherwise pass its own on.
std::vector<std::string> withoutGitVariables();

/// Runs git in `folder`, whatever its exit status.
Expected<ProcessResult> runGit(const std::string& folder, llvm::ArrayRef<std::string> arguments,
                               const Job& job, std::string input = {});

/// What git printed. If it fails, the error has its complaint.
Expected<std::string> askGit(const std::string& folder, llvm::ArrayRef<std::string> arguments, const Job& job,
                             std::string input = {});

} // namespace pgolens
