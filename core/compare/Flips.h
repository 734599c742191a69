#pragma once

#include "core/compare/ProfileDiff.h"

namespace pgolens {

/// One count in two profiles.
struct CountPair {
    std::uint64_t before = 0;
    std::uint64_t after = 0;
};

/// The counts of a branch whose most taken way changed, and by a clear margin. `ways` has one pair for each.
std::optional<FlippedBranch> flipOf(llvm::ArrayRef<CountPair> ways);

struct InferredFlip {
    /// The count that moved, and the other way of its branch or the count of the whole branch.
    std::size_t moved = 0;
    std::size_t partner = 0;
    FlippedBranch branch;
};

/// Finds what looks like flipped branches among the counts of a function whose blocks are not known.
std::vector<InferredFlip> inferFlips(llvm::ArrayRef<CountPair> counts);

} // namespace pgolens
