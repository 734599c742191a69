#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <string>
#include <vector>

namespace pgolens {

/// A different file name, without extension, for each of `paths`. It is the path's own stem where that is
/// unique. Equal stems get as many of their folders as tell them apart ("net-util"), and failing that a
/// number.
std::vector<std::string> outputNames(llvm::ArrayRef<std::string> paths);

} // namespace pgolens
