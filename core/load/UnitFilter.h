#pragma once

#include "core/support/Problem.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/GlobPattern.h>

namespace pgolens {

/// `--include` and `--exclude`. A glob matches a path if it matches all of it, or its end from a slash on.
class UnitFilter {
public:
    /// The globs' text must outlive the filter.
    static Expected<UnitFilter> create(llvm::ArrayRef<std::string> include,
                                       llvm::ArrayRef<std::string> exclude);

    bool takes(llvm::StringRef path) const;

private:
    std::vector<llvm::GlobPattern> include_;
    std::vector<llvm::GlobPattern> exclude_;
};

} // namespace pgolens
