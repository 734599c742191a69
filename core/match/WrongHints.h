#pragma once

#include "core/match/Match.h"

namespace pgolens {

/// A `__builtin_expect` or `[[likely]]` that the profile contradicts.
struct WrongHint {
    FunctionId function;
    /// The block of the function's code that holds the branch, switch or select.
    BlockId block;
    Position position;
    std::uint64_t executions = 0;
    /// The executions that did not go the hinted way.
    std::uint64_t wrong = 0;
    /// The share of executions that the hint promises.
    double promised = 0;
};

/// The hints for which clang's `-Wmisexpect` warns, most wrong executions first. `tolerance` is in percent.
/// For samples it infers the flow of each function that has hints, which can take a while.
std::vector<WrongHint> findWrongHints(const Match& match, unsigned tolerance);

} // namespace pgolens
