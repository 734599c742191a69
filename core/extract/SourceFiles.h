#pragma once

#include "core/extract/SourceTokens.h"
#include "core/program/Unit.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/IR/DebugInfoMetadata.h>

#include <memory>
#include <string>
#include <vector>

namespace pgolens {

/// Finds the text behind the files that a unit's debug information names. The text of another revision would
/// mislead, so a file counts only if the compiler has just read it, or if it has the recorded checksum.
class SourceFiles {
public:
    /// `compiled` are the files that the unit's compile command read; IR that was given has none.
    SourceFiles(const UnitSource& source, llvm::ArrayRef<std::string> compiled);

    /// Null if it cannot be found.
    const SourceTokens* textOf(const llvm::DIFile* file);
    /// See `Scope::textHash`.
    std::uint32_t textHashOf(const llvm::DISubprogram& function);
    /// The other files that were looked for, on which the facts therefore depend.
    const std::vector<std::string>& searched() const { return searched_; }

private:
    std::vector<std::string> candidatesFor(const llvm::DIFile& file);

    const Overlay* overlay_;
    std::string unitFolder_;
    /// By their name without a folder.
    llvm::StringMap<std::vector<std::string>> compiled_;
    std::vector<std::string> searched_;
    llvm::DenseMap<const llvm::DIFile*, std::unique_ptr<SourceTokens>> texts_;
    llvm::DenseMap<std::pair<const llvm::DIFile*, unsigned>, std::uint32_t> functions_;
};

} // namespace pgolens
