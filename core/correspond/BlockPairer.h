#pragma once

#include "core/correspond/Alignment.h"
#include "core/correspond/BlockFingerprints.h"
#include "core/correspond/CodePairing.h"

#include <queue>

#include <vector>

namespace pgolens {

/// Pairs the blocks of two functions, from the strictest evidence to the loosest: untouched statements, a
/// unique fingerprint with those of the blocks around it, the same callees, a paired neighbour, and the
/// order. Two blocks that the source shows to be different are never paired.
class BlockPairer {
public:
    /// Of code that has moved, little else in the two functions corresponds, so only firm evidence counts.
    enum class Extent : std::uint8_t { WholeFunction, MovedCode };

    BlockPairer(const FingerprintedCode& before, const FingerprintedCode& after);

    /// Does nothing if either block is paired already.
    void pair(IndexPair blocks, float confidence, Reason reason);
    /// Pairs what is left, and returns the origins of today's blocks.
    std::vector<Origin<BlockId>> finish(Extent extent) &&;

private:
    using Fingerprint = std::uint64_t BlockFingerprint::*;
    struct Side {
        const Function& function;
        const std::vector<BlockFingerprint>& fingerprints;
        /// The block on the other side.
        std::vector<BlockId> partners;

        std::vector<std::uint64_t> freeKeys(Fingerprint fingerprint, unsigned radius) const;
    };

    double likeness(IndexPair blocks) const;
    bool isFree(IndexPair blocks) const;
    bool areDifferentSource(IndexPair blocks) const;
    void pairBySource();
    void pairUnique(Fingerprint fingerprint, unsigned radius, float confidence, Reason reason);
    void proposeNeighbours(IndexPair blocks);
    void growFromNeighbours(double leastLikeness);
    void alignGaps(double leastLikeness);
    bool keepsItsNumbering() const;
    void weighBySurroundings();

    Side before_;
    Side after_;
    std::vector<Origin<BlockId>> origins_;
    std::priority_queue<std::pair<double, IndexPair>> neighbours_;
};

} // namespace pgolens
