#pragma once

#include "core/diagnose/CauseSearch.h"

namespace pgolens {

/// For each Rust crate that both the baseline and the code have from cargo, one unit of each.
std::vector<std::pair<const Unit*, const Unit*>> cratesOfBoth(const CauseSearch& search);

/// "-Clto=fat only in training, -Clto=thin only today", of the flags that start with one of `prefixes`. Empty
/// if those are the same.
std::string changeOfFlags(const Unit& before, const Unit& after, llvm::ArrayRef<llvm::StringRef> prefixes);

} // namespace pgolens
