#pragma once

#include "core/infer/FlowEvidence.h"
#include "core/infer/Loops.h"

#include <array>
#include <cstdint>
#include <vector>

namespace pgolens {

/// How the blocks without a known count lie among those that have one.
class Surroundings {
public:
    Surroundings(const Function& function, const PartialFlow& known, const LoopOrder& order);

    /// Whether the block's edges lead to different known blocks, whose counts then say which way it goes.
    bool dividesKnownCode(const Block& block) const;
    /// The count of the busiest known block, or of the function's exit, that `block` leads to through new
    /// code alone.
    double capacityOf(BlockId block, double entries) const;
    /// Whether the block ran, or leads to one that did through new code alone.
    bool leadsToCodeThatRan(BlockId block) const { return static_cast<bool>(reachedRun_[block.index()]); }
    /// Whether all new code from here on only jumps ahead or returns, as behind a guard.
    bool isBypass(BlockId block) const;
    /// Whether the innermost loop around the block has no known count.
    bool isInNewLoop(BlockId block) const;

private:
    using Labels = std::vector<BlockId>;
    /// For each block, the first of `ends` that it reaches through new code alone.
    Labels firstReached(llvm::ArrayRef<BlockId> ends) const;

    const Function& function_;
    const PartialFlow& known_;
    const LoopOrder& order_;
    /// The first, the last and the busiest end that each block reaches. They stand for the set of all that it
    /// does.
    std::array<Labels, 3> reached_;
    Labels reachedRun_;
    /// By `BlockId` of a loop's head.
    std::vector<bool> holdsKnownCode_;
};

} // namespace pgolens
