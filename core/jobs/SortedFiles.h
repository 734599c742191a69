#pragma once

#include "core/support/Problem.h"

#include <llvm/ADT/ArrayRef.h>

#include <string>
#include <vector>

namespace pgolens {

/// Files that a user handed over without saying what each is.
struct SortedFiles {
    /// IR, compile databases and folders.
    std::vector<std::string> code;
    std::vector<std::string> snapshots;
    std::vector<std::string> profiles;
    /// What is none of the others, or is damaged. The reader that gets it says what is wrong.
    std::vector<std::string> unknown;
    /// A program, as raw MemProf profiles need.
    std::string binary;
    /// It comes alone.
    std::string project;
};

/// Tells the files apart by their content.
Expected<SortedFiles> sortFiles(llvm::ArrayRef<std::string> paths);

} // namespace pgolens
