#pragma once

#include "views/models/Column.h"

namespace pgolens {

/// The contexts that end in one allocation call.
struct AllocationSite {
    /// The largest first; never empty.
    std::vector<AllocationId> contexts;
    std::uint64_t bytes = 0;
    std::uint64_t coldBytes = 0;
    /// What the compiler attaches. Without code, what the contexts' own classes come to.
    AllocationHint hint = AllocationHint::None;
};

struct AllocationSites {
    std::shared_ptr<const Match> match;
    /// The largest first.
    std::vector<AllocationSite> sites;
    /// The index in `sites` of each context.
    std::vector<std::uint32_t> siteOf;
    /// For each context, the index of the first caller that sets it apart from the others of its site.
    std::vector<std::uint32_t> ownFrame;

    /// The largest context of a site, which stands for it.
    const AllocationMatch& first(std::size_t site) const { return (*match)[sites[site].contexts.front()]; }
};

AllocationSites groupBySite(std::shared_ptr<const Match> match);

/// In seconds.
double meanLifetime(const AllocationInfo& info);
/// Accesses for each byte and second.
double meanDensity(const AllocationInfo& info);
/// "38.3 ms", "200 s"
QString durationText(double seconds);

std::vector<Column> allocationSiteColumns(const std::shared_ptr<const AllocationSites>& sites, bool folded);
std::vector<Column> contextColumns(const std::shared_ptr<const AllocationSites>& sites, std::size_t site,
                                   bool folded);
std::vector<Column> frameColumns(const std::shared_ptr<const Match>& match, AllocationId context);

} // namespace pgolens
