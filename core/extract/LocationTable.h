#pragma once

#include "core/extract/SourceFiles.h"
#include "core/program/Function.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/DebugInfoMetadata.h>

namespace pgolens {

/// Fills one function's `scopes` and `locations`, each distinct one once.
class LocationTable {
public:
    /// `own` may be null. `directory` is the unit's. Without `sources`, no text is hashed.
    LocationTable(Function& facts, const llvm::DISubprogram* own, Name directory, bool hasCallProbes,
                  SourceFiles* sources = nullptr);

    /// None for null, and for a location beyond the limit on inline depth.
    LocationId idOf(const llvm::DILocation* location);
    bool isTooDeep() const { return isTooDeep_; }

private:
    ScopeId idOf(const llvm::DILocalScope& scope);
    LocationId add(const llvm::DILocation& frame, LocationId caller);

    Function& facts_;
    Name directory_;
    bool hasCallProbes_;
    SourceFiles* sources_;
    bool isTooDeep_ = false;
    llvm::DenseMap<std::pair<const llvm::DISubprogram*, const llvm::DIFile*>, ScopeId> scopes_;
    llvm::DenseMap<const llvm::DILocation*, LocationId> byNode_;
    /// Nodes also differ in what no profile records, such as their lexical block.
    llvm::DenseMap<std::tuple<std::uint64_t, std::uint64_t, unsigned>, LocationId> byContent_;
    std::vector<std::uint32_t> depths_;
};

} // namespace pgolens
