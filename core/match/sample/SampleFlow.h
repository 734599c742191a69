#pragma once

#include "core/match/Match.h"

#include <map>

namespace pgolens {

/// Flow inference takes far more than linear time, so larger functions get no edge counts.
inline constexpr std::size_t mostInferredBlocks = 10000;

/// The edge counts that the sample loader infers for a function, which it does for each copy by itself:
/// for each hot inlined instance, and for all other instances together.
class SampleFlow {
public:
    /// Prepares for the functions of `match` that `isWanted` accepts. `match` must outlive this.
    SampleFlow(const Match& match, llvm::function_ref<bool(const FunctionMatch&)> isWanted);

    /// For each copy, the counts by `EdgeId`.
    std::vector<std::vector<std::uint64_t>> edgeCountsOf(const FunctionMatch& function) const;

private:
    struct Instances {
        std::vector<const SampleRecord*> inlined;
        std::vector<const SampleRecord*> others;
    };

    void collect(const SampleRecord& record, bool isInlined);
    std::map<SampleLocation, std::uint64_t> samplesOf(llvm::ArrayRef<const SampleRecord*> records) const;

    const SampleProfile& profile_;
    std::uint64_t hotCount_ = 0;
    std::unordered_map<Guid, Instances> instances_;
};

} // namespace pgolens
