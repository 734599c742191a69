#pragma once

#include "core/diagram/Digraph.h"

namespace pgolens {

/// Who calls whom how often. Taking all calls of a function to cost the same, that tells who its weight is
/// due to.
struct CallRates {
    /// An arc's weight is its number of calls, and not 0.
    Digraph calls;
    /// By node: the calls that come from no node.
    std::vector<std::uint64_t> unknownCalls;
};

struct WeightFlow {
    /// By node: its own weight, and its part of the weight of all that it calls.
    std::vector<std::uint64_t> inclusive;
    /// By node: the part of that which is due to no caller.
    std::vector<std::uint64_t> unclaimed;
    /// By node: the weight below one call of it, on average.
    std::vector<double> perCall;
    /// By arc: the part of the caller's inclusive weight that lies below it. Weight that comes back to the
    /// caller counts at the innermost call alone, so a node's own weight and its arcs add up to its
    /// inclusive.
    std::vector<std::uint64_t> carried;
    /// By arc: the weight that also passes it, on its way back to the caller.
    std::vector<std::uint64_t> returning;
};

/// Gives one unknown call to each function that nothing calls from outside its cycle: something did.
CallRates withEntrances(CallRates rates);

/// Counts cannot tell a million shallow recursions from one that is a million deep. The latter would give a
/// rare call within a cycle nearly all its weight, so this favours the calls that lead into the cycle.
CallRates withShallowRecursion(CallRates rates);

/// Hands each node's `own` weight up to its callers. Weight that goes round a cycle counts once for each
/// function on it.
WeightFlow shareOutWeight(const CallRates& rates, llvm::ArrayRef<double> own);

/// The same calls without those to the marked nodes, which then keep all weight that reaches them.
CallRates stoppingAt(const CallRates& rates, const std::vector<bool>& isMarked);

/// By node: the share of its calls that happen in or below a marked node.
std::vector<double> sharesBelow(const CallRates& rates, const std::vector<bool>& isMarked);

} // namespace pgolens
