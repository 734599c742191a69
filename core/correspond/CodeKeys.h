#pragma once

#include "core/correspond/Correspondence.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

#include <cstdint>
#include <vector>

namespace pgolens {

/// One name for an instruction. The trained instructions that have it are the counterparts of today's that
/// has it.
struct CodeKey {
    /// From the most exact to the least.
    enum class Scope : std::uint8_t {
        /// The same copy of its source, in the same function.
        SameCopy,
        /// Copies that were inlined in a like way.
        LikeCopies,
        AllCopies,
    };
    std::uint64_t value = 0;
    Scope scope = Scope::AllCopies;
};

/// Names the instructions of a function by their source, so that they find their counterparts in any function
/// of the other revision.
class CodeKeys {
public:
    CodeKeys(const Function& function, const Correspondence& correspondence, Revision revision);

    /// Whether none of the function's source has a counterpart.
    bool empty() const;
    SourceTag tagOf(std::uint32_t instruction) const;

    /// The most exact first. None without a counterpart in the source.
    llvm::SmallVector<CodeKey, 8> keysOf(std::uint32_t instruction) const;
    /// The key of all copies of a trained point.
    static std::uint64_t keyOf(PointId point);

    /// Which of the branches and selects at its point this one is, and of how many, as in a macro.
    std::uint64_t rankOf(std::uint32_t instruction) const;
    /// The instructions of a block whose points have no code in any other block, so that they ran as often as
    /// it did.
    std::vector<std::uint32_t> witnessesOf(const Block& block) const;
    /// `Outcome::target` by `BlockId`.
    std::vector<std::uint64_t> targets() const;

private:
    /// A point with the call at which it was inlined.
    using Copy = std::pair<std::uint32_t, std::uint32_t>;
    Copy copyOf(std::uint32_t instruction) const;
    Guid todaysGuid(Name name) const;

    const Function& function_;
    const Renames& renames_;
    Revision revision_;
    std::vector<SourceTag> tags_;
    /// The block that has a copy's code; none if several do.
    llvm::DenseMap<Copy, BlockId> homes_;
    llvm::DenseMap<Copy, llvm::SmallVector<std::uint32_t, 1>> choices_;
};

} // namespace pgolens
