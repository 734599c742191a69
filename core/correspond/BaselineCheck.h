#pragma once

#include "core/match/Match.h"

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace pgolens {

/// The functions in which a baseline is not the code that was trained. Repair treats them as if it had no
/// baseline.
struct BaselineMisfits {
    /// By their names in the profile, heaviest first.
    std::vector<Symbol> functions;
    /// Their part of the weight of the functions that the baseline has.
    double share = 0;

    /// A warning; empty if there are none.
    std::string describe() const;
};

/// Fails, with the reason, if `baseline` is other code than the profile of `match` was taken from.
Expected<BaselineMisfits> checkBaseline(const Match& match, const std::shared_ptr<const Program>& baseline,
                                        Job& job);

} // namespace pgolens
