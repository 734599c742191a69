#pragma once

#include "core/match/Match.h"

namespace pgolens {

/// The shares of all weight that something has in the profile that is shown, and in a second one.
struct Difference {
    double first = 0;
    double second = 0;

    /// For `changeShade`: -1 for a quarter of the share or less, 1 for four times or more.
    double level() const;
    /// "12.0% → 3.1%"
    std::string text() const;
};

/// By `FunctionId` of `first`. Empty if `second` cannot be compared with it. A function that has no weight in
/// `second` is looked for under the name that `newNames` has for it.
std::vector<Difference> differencesOf(const Match& first, const Match& second,
                                      const std::unordered_map<Guid, Guid>& newNames);

/// The functions whose share changes most, and by at least a hundredth of the profile.
std::vector<FunctionId> mostChanged(llvm::ArrayRef<Difference> differences, std::size_t limit);

} // namespace pgolens
