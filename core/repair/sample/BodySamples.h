#pragma once

#include "core/infer/FlowEstimate.h"
#include "core/repair/sample/SampleCounts.h"
#include "core/repair/sample/SampleMove.h"

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

namespace pgolens {

/// Samples of a trained function, with the way from there into one of today's.
struct BodySource {
    SampleCounts counts;
    const SampleMove* move = nullptr;
};

/// All that is known of one instance of one of today's functions.
struct BodyEvidence {
    /// The first that has a count for some code gives it.
    std::vector<BodySource> sources;
    /// The calls and inlined instances that already have their place in it.
    SampleCounts calls;
    /// How often it is entered. With this, `sources` are other instances, and only show how the function
    /// behaves.
    std::optional<std::uint64_t> entries;
    /// See `BlockEvidence::limit`.
    std::vector<std::pair<BlockId, std::uint64_t>> limits;
    /// By `EdgeId`: what a run of today's code counted; empty without one.
    llvm::ArrayRef<std::uint64_t> topUp;
};

/// The counts of one instance at today's locations, without call targets.
class BodySamples {
public:
    struct Sample {
        std::uint64_t count = 0;
        bool isEstimated = false;
    };

    BodySamples(const Function& function, llvm::ArrayRef<Place> places, const BodyEvidence& evidence,
                const SampleProfile& profile);

    const std::map<SampleLocation, Sample>& samples() const { return samples_; }
    Sample executionsOf(BlockId block) const;
    /// Made on first use, since most instances need no estimate.
    const EstimatedFlow& flow() const;

private:
    void gatherEvidence(llvm::ArrayRef<Place> places, const BodyEvidence& evidence);
    std::optional<Sample> sampleAt(const Place& place, const BodyEvidence& evidence) const;

    const Function& function_;
    FlowEvidence evidence_;
    /// By `BlockId`: it has a trained counterpart, so the lack of samples is measured too.
    std::vector<bool> isPaired_;
    mutable std::optional<EstimatedFlow> flow_;
    std::map<SampleLocation, Sample> samples_;
};

} // namespace pgolens
