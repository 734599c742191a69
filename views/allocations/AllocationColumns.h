#pragma once

#include "views/allocations/AllocationSites.h"
#include "views/models/Column.h"

namespace pgolens {

/// In seconds.
double meanLifetime(const AllocationInfo& info);
/// Accesses for each byte and second.
double meanDensity(const AllocationInfo& info);
/// "38.3 ms", "200 s"
QString durationText(double seconds);

/// The second has the weight in `metric`.
std::vector<Column> allocationSiteColumns(const std::shared_ptr<const AllocationSites>& sites,
                                          HeapMetric metric, bool folded);
/// For the contexts of `site`, or without one, for `coldContexts`. The second has the bytes.
std::vector<Column> contextColumns(const std::shared_ptr<const AllocationSites>& sites,
                                   std::optional<std::size_t> site, bool folded);
/// For the context's `ContextPlace::frames`.
std::vector<Column> frameColumns(const std::shared_ptr<const AllocationSites>& sites, AllocationId context);

} // namespace pgolens
