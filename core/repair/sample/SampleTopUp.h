#pragma once

#include "core/repair/sample/SampleMoves.h"

#include <cstdint>
#include <memory>
#include <vector>

namespace pgolens {

/// Samples of a short run of today's code, which tell what the old profile cannot.
class SampleTopUp {
public:
    SampleTopUp(std::shared_ptr<const Profile> profile, const SampleMoves& moves);

    /// By `EdgeId`; empty unless the run has samples of the function as it is today.
    llvm::ArrayRef<std::uint64_t> edgeCountsOf(const SourceFunction& function) const;
    /// How often the run entered it, at the scale of the old profile.
    std::uint64_t scaledEntriesOf(const SourceFunction& function) const;

private:
    const FlatFunction* samplesOf(const SourceFunction& function) const;

    std::shared_ptr<const Profile> profile_;
    const SampleMoves& moves_;
    FlatProfile flat_;
    double scale_ = 1;
    Memo<Guid, std::vector<std::uint64_t>> edgeCounts_;
};

} // namespace pgolens
