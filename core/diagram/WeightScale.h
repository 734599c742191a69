#pragma once

#include "core/match/Match.h"

#include <array>
#include <string>

namespace pgolens {

/// What an allocation context weighs. The other kinds of profile have only their own weight.
enum class HeapMetric : std::uint8_t { Bytes, Allocations, ColdBytes, ShortLived };

inline constexpr std::array allHeapMetrics = {HeapMetric::Bytes, HeapMetric::Allocations,
                                              HeapMetric::ColdBytes, HeapMetric::ShortLived};

/// In the plural: "cold bytes".
llvm::StringRef metricName(HeapMetric metric);
std::uint64_t weightOf(const AllocationMatch& context, HeapMetric metric);

/// The unit of a profile's weights, and the whole that shares are taken of.
struct WeightScale {
    ProfileKind kind = ProfileKind::Instr;
    HeapMetric metric = HeapMetric::Bytes;
    /// Of the whole profile, whatever a filter leaves out.
    std::uint64_t total = 0;

    /// "samples", "cold bytes"
    llvm::StringRef unit() const;
    /// "1.23M", or "1.17 MiB"
    std::string shortText(std::uint64_t weight) const;
    /// "1,234,567 samples (12.3%)"
    std::string longText(std::uint64_t weight) const;
    /// "12.3%"
    std::string shareText(std::uint64_t weight) const;
};

/// `metric` counts only where weight lies in allocations.
WeightScale scaleOf(const Match& match, HeapMetric metric = HeapMetric::Bytes);

} // namespace pgolens
