#pragma once

#include "core/correspond/CodePairing.h"
#include "core/infer/Flow.h"

namespace pgolens {

/// In a function with more blocks, counts follow branch shares alone and are not balanced by minimum-cost
/// flow, whose time grows with the square of the size.
inline constexpr std::size_t mostBalancedBlocks = 8000;

/// What is known or expected of the counts in today's code.
struct FlowEvidence {
    /// Nothing is known, and the compiler's static estimates are expected.
    explicit FlowEvidence(const Function& function);

    PartialFlow known;
    /// By `EdgeId`: the share of its block's executions that it is expected to take.
    std::vector<double> shares;
    /// By `BlockId`: its decision is an old one that now leads to other code, so `shares` overrule the counts
    /// there.
    std::vector<bool> followsShares;
    /// The compiler guesses 32, but a guess in a profile also moves the program's hot threshold.
    double mostTurnsOfNewLoop = 4;
};

/// Carries the counts of the trained function to the parts of today's that are paired with it.
FlowEvidence carryCounts(const Function& before, const PartialFlow& counts, const Function& after,
                         const CodePairing& pairing);

/// Counts for every block and edge. New code gets its expected share, as far as the code behind it ran.
Flow estimateFlow(const Function& function, const FlowEvidence& evidence);

/// Rounds to the nearest count that a profile can hold.
std::uint64_t toCount(double value);

} // namespace pgolens
