#pragma once

#include "core/correspond/BlockPairer.h"
#include "core/correspond/OriginTable.h"

#include <vector>

namespace pgolens {

/// Pairs the calls and value sites of two functions: by their source, then within paired blocks, then by
/// callee.
class SitePairer {
public:
    SitePairer(const FingerprintedCode& before, const FingerprintedCode& after);

    /// Does nothing if either site is paired already.
    void pair(IndexPair sites, float confidence, Reason reason);
    /// Pairs what is left, given the origins of today's blocks, and returns those of today's sites.
    std::vector<Origin<SiteId>> finish(llvm::ArrayRef<Origin<BlockId>> blocks, BlockPairer::Extent extent) &&;

private:
    bool canPair(IndexPair sites) const;
    void alignInBlocks(llvm::ArrayRef<Origin<BlockId>> blocks, bool needsSameCallee);
    void align(Span oldSites, Span newSites, bool needsSameCallee, float confidence, Reason reason);

    const FingerprintedCode& before_;
    const FingerprintedCode& after_;
    /// By `SiteId`: its kind and its callee.
    std::vector<std::uint64_t> oldKeys_;
    std::vector<std::uint64_t> newKeys_;
    OriginTable<SiteId> table_;
};

} // namespace pgolens
