#include "core/repair/sample/SampleTopUp.h"

#include "core/infer/FlowEstimate.h"
#include "core/repair/sample/SampleCounts.h"
#include "core/support/Format.h"

#include <llvm/Support/MathExtras.h>

namespace pgolens {
namespace {

std::uint64_t weightOf(const FlatProfile& profile) {
    std::uint64_t weight = 0;
    for (const FlatFunction& function : profile.functions())
        weight = llvm::SaturatingAdd(weight, function.weight);
    return weight;
}

} // namespace

SampleTopUp::SampleTopUp(std::shared_ptr<const Profile> profile, const SampleMoves& moves)
    : profile_(std::move(profile)), moves_(moves), flat_(*profile_->sample),
      scale_(shareOf(weightOf(moves.flat()), weightOf(flat_))) {}

const FlatFunction* SampleTopUp::samplesOf(const SourceFunction& function) const {
    const FlatFunction* samples =
        function.definition() ? flat_.find(moves_.symbolFor(function).guid) : nullptr;
    return samples && samples->weight > 0 &&
                   (!moves_.profile().isProbeBased || samples->checksum == function.hash)
               ? samples
               : nullptr;
}

llvm::ArrayRef<std::uint64_t> SampleTopUp::edgeCountsOf(const SourceFunction& function) const {
    return edgeCounts_.get(function.guid, [&] {
        const FlatFunction* samples = samplesOf(function);
        if (!samples)
            return std::vector<std::uint64_t>();
        FlowEvidence evidence(*function.host);
        evidence.known.blocks =
            SampleCounts(*samples).ofBlocks(*function.host, moves_.placesOf(*function.host));
        return estimateFlow(*function.host, evidence).counts.edges;
    });
}

std::uint64_t SampleTopUp::scaledEntriesOf(const SourceFunction& function) const {
    const llvm::ArrayRef<std::uint64_t> counts = edgeCountsOf(function);
    return counts.empty() ? 0 : toCount(scale_ * static_cast<double>(counts.front()));
}

} // namespace pgolens
