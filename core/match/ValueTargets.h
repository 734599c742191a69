#pragma once

#include "core/match/Match.h"

namespace pgolens {

/// What becomes of one target of a value site, under LLVM's default thresholds.
enum class TargetFate : std::uint8_t {
    /// The compiler sees it, and leaves the site as it is.
    Annotated,
    /// It gets a direct call, or a copy of the operation for its size, if that is legal.
    Promoted,
    /// It is past the number of targets that the loader attaches.
    CutOff,
};

/// How many targets the loader attaches to such a site; none where there is no limit.
std::optional<std::size_t> annotationLimit(ProfileKind kind, SiteRole role);

/// The fate of each of `site.targets`, were the site used. `hotCount` is the profile's `hotThreshold`.
std::vector<TargetFate> fatesOf(const SiteMatch& site, ProfileKind kind, std::uint64_t hotCount);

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
