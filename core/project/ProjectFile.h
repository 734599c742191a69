#pragma once

#include "core/correspond/Decisions.h"
#include "core/project/Inputs.h"
#include "core/support/Problem.h"

namespace pgolens {

/// The content of a `.pgolens` file. Paths are absolute here, and relative to the file on disk.
struct Project {
    Inputs inputs;
    Decisions decisions;
};

Expected<Project> readProject(const std::string& path);
Error writeProject(const Project& project, const std::string& path);

/// Whether a project file would say the same for both.
bool areSavedAlike(const Inputs& one, const Inputs& other);

/// `theirs`, with the changes that lead from `base` to `ours`. Where both changed a record, ours holds.
Decisions mergeDecisions(const Decisions& base, const Decisions& ours, Decisions theirs);

/// Whether a file that starts with `head` is meant as a project. It may still be damaged.
bool looksLikeProject(llvm::StringRef head);

/// "open", "accepted", "rejected" or "ignored".
llvm::StringRef verdictName(Verdict verdict);

} // namespace pgolens
