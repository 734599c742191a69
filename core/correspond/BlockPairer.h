#pragma once

#include "core/correspond/Alignment.h"
#include "core/correspond/BlockPrints.h"
#include "core/correspond/CodePairing.h"

#include <queue>

namespace pgolens {

/// Pairs the blocks of two versions of a function, from the strictest evidence to the loosest.
class BlockPairer {
public:
    BlockPairer(const Function& before, const Function& after, CurrentGuid oldGuid, CurrentGuid newGuid);

    /// Does nothing if either block is paired already.
    void pair(IndexPair blocks, float confidence, Reason reason);
    /// Pairs what is left, and fills in `blocks` and `branches`.
    void finish(CodePairing& pairing);

private:
    struct Side {
        const Function& function;
        std::vector<BlockPrint> prints;
        /// The block on the other side.
        std::vector<BlockId> partners;

        std::vector<std::uint64_t> freeKeys(std::uint64_t BlockPrint::* print, unsigned radius) const;
    };

    double likeness(IndexPair blocks) const;
    bool isFree(IndexPair blocks) const;
    void pairUnique(std::uint64_t BlockPrint::* print, unsigned radius, float confidence, Reason reason);
    void proposeNeighbours(IndexPair blocks);
    void growFromNeighbours(double leastLikeness);
    void alignGaps(double leastLikeness);
    bool keepsItsNumbering() const;
    std::vector<BlockId> pairBranches() const;
    void weighBySurroundings();

    Side before_;
    Side after_;
    std::vector<Origin<BlockId>> origins_;
    std::priority_queue<std::pair<double, IndexPair>> neighbours_;
};

} // namespace pgolens
