#pragma once

#include "core/diagnose/LossCauses.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include <cstdint>
#include <string>
#include <vector>

namespace pgolens {

/// Losses that can be decided together.
struct LossGroup {
    std::string title;
    /// What they share, in sentences.
    std::string evidence;
    /// In the order of their causes.
    std::vector<FunctionId> functions;
    std::uint64_t loss = 0;
};

// Each of these gives the costliest group first, and no group of a single loss.

/// By change. Losses that have theirs to themselves are grouped by its file.
std::vector<LossGroup> groupByChange(llvm::ArrayRef<LossCause> causes);
/// By the file of the changed function. Macros and renames reach across files, and stay groups of their own.
std::vector<LossGroup> groupByFile(llvm::ArrayRef<LossCause> causes);

/// The commits since training that touch the lines of a change, each in a few words, oldest first.
using CommitFinder = llvm::function_ref<std::vector<std::string>(const CodeChange&)>;
/// By those commits. A change that none of them has made stays a group of its own.
std::vector<LossGroup> groupByCommit(llvm::ArrayRef<LossCause> causes, CommitFinder commitsOf);

} // namespace pgolens
