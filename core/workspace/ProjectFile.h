#pragma once

#include "core/recover/Decisions.h"
#include "core/support/Problem.h"
#include "core/workspace/Inputs.h"

namespace pgolens {

/// The content of a `.pgolens` file. Paths are absolute here, and relative to the file on disk.
struct Project {
    Inputs inputs;
    Decisions decisions;
};

Expected<Project> readProject(const std::string& path);
Error writeProject(const Project& project, const std::string& path);

/// Whether a file that starts with `head` is meant as a project. It may still be damaged.
bool looksLikeProject(llvm::StringRef head);

/// "open", "accepted", "rejected" or "ignored".
llvm::StringRef verdictName(Verdict verdict);

} // namespace pgolens
