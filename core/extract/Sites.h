#pragma once

#include "core/program/Function.h"

#include <llvm/Analysis/TargetLibraryInfo.h>

namespace pgolens {

/// Tells which sites a call is, under the LLVM options in force when it was made.
class SiteFinder {
public:
    SiteFinder();

    /// Appends them to `sites`, each a copy of `place` with its kind and callee filled in.
    void add(llvm::CallBase& call, const llvm::TargetLibraryInfo& library, const Site& place,
             std::vector<Site>& sites) const;

private:
    bool isAllocator(const llvm::Function& callee, const llvm::TargetLibraryInfo& library) const;

    bool profilesComparisons_;
    bool matchesHintedNew_;
};

} // namespace pgolens
