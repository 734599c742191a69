#pragma once

#include "core/callgraph/CallGraph.h"
#include "core/callgraph/FrameFilter.h"

#include <mutex>

namespace pgolens {

/// A profile under a filter and a metric. Every view takes its weights from here, so they all agree.
/// Making one is quick; what it hands out is worked out on first use. Safe to use from several threads.
class FilteredProfile {
public:
    explicit FilteredProfile(std::shared_ptr<const Match> match, FrameFilter filter = {},
                             HeapMetric metric = HeapMetric::Bytes);

    const std::shared_ptr<const Match>& match() const { return match_; }
    const FrameFilter& filter() const { return filter_; }
    const WeightScale& scale() const { return scale_; }
    /// Whether the weights are those of the match.
    bool isPlain() const { return !filter_.isActive() && scale_.metric == HeapMetric::Bytes; }
    /// Whether the filter rests on estimates of who calls what, for want of whole stacks.
    bool isEstimated() const { return filter_.isActive() && !match_->traits().weighsAllocations; }

    /// The function's own weight.
    const Weights& weightsOf(FunctionId function) const;
    /// The sum of those.
    std::uint64_t shownWeight() const;
    /// By `AllocationId`; 0 for a context that does not count. Empty if the profile `isPlain`, or has no
    /// contexts.
    llvm::ArrayRef<std::uint64_t> contextWeights() const;
    /// The stacks that count, with the frames that are left.
    void forEachStack(StackVisitor visit) const;
    const CallGraph& graph() const;

private:
    struct Filtered {
        std::vector<WeighedStack> stacks;
        std::vector<Weights> weights;
        std::uint64_t sum = 0;
        std::vector<std::uint64_t> contextWeights;
        /// Only where the filter `isEstimated`.
        CountedCalls calls;
    };

    const Filtered& filtered() const;
    CallGraph makeGraph() const;

    std::shared_ptr<const Match> match_;
    FrameFilter filter_;
    WeightScale scale_;
    mutable std::once_flag isFiltered_;
    mutable Filtered filtered_;
    mutable std::once_flag hasGraph_;
    mutable CallGraph graph_;
};

} // namespace pgolens
