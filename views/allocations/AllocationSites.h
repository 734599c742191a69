#pragma once

#include "core/callgraph/FrameFilter.h"
#include "core/diagram/WeightScale.h"

#include <array>

namespace pgolens {

/// The contexts that end in one allocation call, and that one line of the user's code asks for.
struct AllocationSite {
    /// The largest first; never empty.
    std::vector<AllocationId> contexts;
    /// By `HeapMetric`.
    std::array<std::uint64_t, allHeapMetrics.size()> weights = {};
    /// What the compiler attaches to the call. Without code, what the classes of all its contexts come to.
    AllocationHint hint = AllocationHint::None;

    std::uint64_t operator[](HeapMetric metric) const { return weights[static_cast<std::size_t>(metric)]; }
};

/// Where a context stands in `AllocationSites`. The frames are indices into its `frames`.
struct ContextPlace {
    /// None for a context that the filter leaves out.
    std::optional<std::uint32_t> site;
    /// Those that the filter leaves, leaf first.
    std::vector<std::uint32_t> frames;
    /// The first of those that is the user's code; failing that, the first.
    std::uint32_t asker = 0;
    /// The same, from the caller on that sets it apart from the others of its site.
    std::uint32_t ownFrame = 0;
};

/// By `AllocationId`, as from `hintsAfterRepair`.
using RepairedHints = std::vector<std::optional<AllocationHint>>;

struct AllocationSites {
    std::shared_ptr<const Match> match;
    /// The largest first.
    std::vector<AllocationSite> sites;
    /// By `AllocationId`.
    std::vector<ContextPlace> places;
    /// Of all sites, the largest first.
    std::vector<AllocationId> coldContexts;
    /// Null where there is no repair.
    std::shared_ptr<const RepairedHints> repairedHints;

    /// The largest context of a site, which stands for it.
    const AllocationMatch& first(std::size_t site) const { return (*match)[sites[site].contexts.front()]; }
    const ContextPlace& operator[](AllocationId context) const { return places[context.index()]; }
};

AllocationSites groupBySite(std::shared_ptr<const Match> shared, const FrameFilter& filter);

} // namespace pgolens
