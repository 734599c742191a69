#include "core/repair/instr/EntryBalance.h"

#include <algorithm>
#include <numeric>

namespace pgolens {
namespace {

/// A record is scaled only if its function is now called this many times as often. The compiler's choices
/// depend on orders of magnitude, and a record that fits should stay as it is.
constexpr double leastGrowth = 4;
/// Entries pass for measured while no more than this share of them is estimated.
constexpr double mostEstimatedShare = 0.02;
/// A new call brings at most this many executions of blocks. Code that was inlined, or written out in the
/// caller, is that small. A function that loops for long is more likely behind a guard that was paired
/// wrongly, and scaling it would swamp the profile.
constexpr double mostBlocksOfNewCall = 32;

} // namespace

void EntryBalance::addCalls(const Program& program, FunctionRef caller, const EstimatedFlow& flow, int sign) {
    for (const Site& site : caller->sites) {
        const std::uint64_t count = flow.counts.blocks[site.block.index()];
        const FunctionRef callee = count > 0 ? calleeOf(program, caller, site) : FunctionRef();
        if (!callee || callee.summary().key == caller->key)
            continue;
        const bool isEstimated = !flow.estimatedBlocks.empty() && flow.estimatedBlocks[site.block.index()];
        Change& change = changes_[callee.summary().key];
        (isEstimated ? change.estimated : change.measured) += sign * static_cast<double>(count);
    }
}

std::optional<Entries> EntryBalance::entriesOfNew(const FunctionHead& function,
                                                  std::uint64_t inherited) const {
    const Change change = changes_.lookup(function.key);
    const double calls = std::max(change.measured, 0.0) + change.estimated;
    // It may also be called through a pointer, or from code that was not given.
    if (static_cast<double>(inherited) >= calls)
        return inherited > 0 ? std::optional(Entries{inherited}) : std::nullopt;
    return Entries{toCount(calls), change.estimated > mostEstimatedShare * calls};
}

std::optional<Entries> EntryBalance::raisedEntries(const FunctionHead& function, std::uint64_t trained,
                                                   llvm::ArrayRef<std::uint64_t> blockCounts) const {
    const double blocksPerCall = std::accumulate(blockCounts.begin(), blockCounts.end(), 0.0) /
                                 std::max(static_cast<double>(trained), 1.0);
    const bool isCapped = blocksPerCall > mostBlocksOfNewCall;
    const double entries =
        static_cast<double>(trained) +
        changes_.lookup(function.key).measured * (isCapped ? mostBlocksOfNewCall / blocksPerCall : 1);
    return entries >= std::max(leastGrowth * static_cast<double>(trained), 1.0)
               ? std::optional(Entries{toCount(entries), isCapped})
               : std::nullopt;
}

} // namespace pgolens
