#pragma once

#include "core/program/Program.h"

#include <string>
#include <vector>

namespace pgolens {

/// Where the sources of a program may be: the folders that its units were compiled in, then those around
/// the files that it was loaded from.
std::vector<std::string> sourceFolders(const Program& program);

/// Finds a file that debug information names: as it is if it is absolute, then under each folder by ever
/// shorter suffixes of its path. Empty if it is nowhere.
std::string findSource(llvm::StringRef file, llvm::ArrayRef<std::string> folders);

} // namespace pgolens
