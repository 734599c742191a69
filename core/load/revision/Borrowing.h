#pragma once

#include "core/program/UnitSource.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <map>

namespace pgolens {

/// Whether the name is that of a C, C++ or Objective-C file that is compiled rather than included.
bool isSourceFile(llvm::StringRef path);

/// Units for source files that have gone since a revision. Each takes the command of the file that it was
/// renamed to, else of its nearest neighbour in the same language. A file whose folder still has sources, of
/// which none is built, gets none. The paths of `gone` and `renames` are relative to `root`.
std::vector<UnitSource> borrowCommands(llvm::ArrayRef<std::string> gone,
                                       const std::map<std::string, std::string>& renames,
                                       llvm::ArrayRef<UnitSource> today, const std::string& root);

} // namespace pgolens
