#include "core/diagram/WeightScale.h"

#include "core/support/Format.h"

namespace pgolens {

llvm::StringRef metricName(HeapMetric metric) {
    constexpr std::array<llvm::StringRef, allHeapMetrics.size()> names = {
        "bytes", "allocations", "cold bytes", "short-lived allocations"};
    return names[static_cast<std::size_t>(metric)];
}

std::uint64_t weightOf(const AllocationMatch& context, HeapMetric metric) {
    const std::uint64_t count = context.info[MemField::AllocCount];
    switch (metric) {
    case HeapMetric::Bytes:
        return context.info[MemField::TotalSize];
    case HeapMetric::Allocations:
        return count;
    case HeapMetric::ColdBytes:
        return context.hint == AllocationHint::Cold ? context.info[MemField::TotalSize] : 0;
    case HeapMetric::ShortLived:
        // A mean below one millisecond, which is the least that the profile measures.
        return context.info[MemField::TotalLifetime] < count ? count : 0;
    }
    llvm_unreachable("unknown metric");
}

llvm::StringRef WeightScale::unit() const {
    return metric == HeapMetric::Bytes ? weightUnit(kind) : metricName(metric);
}

std::string WeightScale::shortText(std::uint64_t weight) const {
    const bool isCount = metric == HeapMetric::Allocations || metric == HeapMetric::ShortLived;
    return isCount ? formatShortCount(weight) : shortWeight(kind, weight);
}

std::string WeightScale::longText(std::uint64_t weight) const {
    return formatCount(weight) + " " + unit().str() + " (" + shareText(weight) + ")";
}

std::string WeightScale::shareText(std::uint64_t weight) const {
    return formatPercent(shareOf(weight, total));
}

WeightScale scaleOf(const Match& match, HeapMetric metric) {
    if (!match.traits().weighsAllocations || metric == HeapMetric::Bytes)
        return {match.kind, HeapMetric::Bytes, match.weights.total()};
    WeightScale scale = {match.kind, metric};
    for (const AllocationMatch& context : match.allocations)
        scale.total = llvm::SaturatingAdd(scale.total, weightOf(context, metric));
    return scale;
}

} // namespace pgolens
