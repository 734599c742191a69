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

/// By `FunctionId` of `first`. Empty if `second` is null, or cannot be compared with it.
std::vector<Difference> differencesOf(std::shared_ptr<const Match> first,
                                      std::shared_ptr<const Match> second);

/// The functions whose share changes most, and by at least a hundredth of the profile.
std::vector<FunctionId> mostChanged(llvm::ArrayRef<Difference> differences, std::size_t limit);

} // namespace pgolens
