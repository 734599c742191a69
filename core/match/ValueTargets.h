#pragma once

#include "core/match/Match.h"

namespace pgolens {

/// How many targets the loader attaches to such a site; none where there is no limit.
std::optional<std::size_t> annotationLimit(ProfileKind kind, SiteRole role);

/// The sizes that a memory operation's profile records as one value.
struct SizeRange {
    std::uint64_t least = 0;
    /// None for the last bucket.
    std::optional<std::uint64_t> most;
    bool operator==(const SizeRange&) const = default;
};

SizeRange sizeRangeOf(std::uint64_t value);
/// "8", "9–15" or "513 and more".
std::string describeSizes(std::uint64_t value);

} // namespace pgolens
