#pragma once

#include "core/match/Promotion.h"
#include "views/models/Column.h"

#include <map>

namespace pgolens {

struct ValueSiteRef {
    FunctionId function;
    std::uint32_t site = 0;
    bool operator==(const ValueSiteRef&) const = default;
};

/// The sites of a match that have targets to show.
struct ValueSites {
    std::shared_ptr<const Match> match;
    /// The most often run first.
    std::vector<ValueSiteRef> sites;
    /// Of all sites, listed or not.
    std::map<SiteRole, std::size_t> countByRole;
    PromotionRules rules;

    const SiteMatch& operator[](std::size_t row) const {
        return (*match)[sites[row].function].sites[sites[row].site];
    }
};

/// Those of one role, or all. A direct call counts only where the profile names its targets.
ValueSites findValueSites(const std::shared_ptr<const Match>& match, std::optional<SiteRole> role);

/// What the targets do not show: that the compiler loses the site, or that runs are missing. Often empty.
QString siteRemark(const SiteMatch& site, ProfileKind kind);

std::vector<Column> valueSiteColumns(const std::shared_ptr<const ValueSites>& sites, bool folded);
/// The columns of one site's targets.
std::vector<Column> targetColumns(const std::shared_ptr<const ValueSites>& sites, std::size_t row,
                                  bool folded);

} // namespace pgolens
