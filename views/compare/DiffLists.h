#pragma once

#include "core/compare/ProfileDiff.h"
#include "views/models/Column.h"

namespace pgolens {

enum class DiffTopic : std::uint8_t { Shares, BecameHot, WentCold, Branches, Targets, Allocations };
inline constexpr std::size_t diffTopicCount = 6;

/// A comparison of two profiles, with its changes sorted into lists.
struct DiffLists {
    explicit DiffLists(ProfileDiff compared);

    std::size_t size(DiffTopic topic) const;
    const FunctionChange& functionAt(DiffTopic topic, std::size_t row) const;
    /// Null in the lists of functions.
    const ChangePlace* placeAt(DiffTopic topic, std::size_t row) const;

    ProfileDiff diff;
    /// For the first three topics: indices into `diff.functions`.
    std::array<std::vector<std::size_t>, 3> functions;
};

std::vector<Column> diffColumns(const std::shared_ptr<const DiffLists>& lists, DiffTopic topic,
                                bool foldsNames);

} // namespace pgolens
