#include "core/compare/Flips.h"

#include "core/support/Format.h"

#include <cmath>
#include <numeric>

namespace pgolens {
namespace {

/// A branch that goes from 51% to 49% has not changed.
constexpr double leastSwing = 0.1;
/// Without code, fewer executions than this prove nothing.
constexpr std::uint64_t leastInferredTotal = 10;
/// Only the counts that moved most are tried, which keeps a huge function cheap.
constexpr std::size_t mostCandidates = 32;

CountPair sumOf(llvm::ArrayRef<CountPair> counts) {
    CountPair sum;
    for (const CountPair& count : counts)
        sum = {llvm::SaturatingAdd(sum.before, count.before), llvm::SaturatingAdd(sum.after, count.after)};
    return sum;
}

class FlipSearch {
public:
    explicit FlipSearch(llvm::ArrayRef<CountPair> counts) : counts_(counts), total_(sumOf(counts)) {}

    std::vector<InferredFlip> run() {
        candidates_.resize(counts_.size());
        std::iota(candidates_.begin(), candidates_.end(), 0);
        std::ranges::stable_sort(candidates_, std::greater(),
                                 [this](std::size_t index) { return std::abs(gain(index)); });
        candidates_.resize(std::min(candidates_.size(), mostCandidates));

        // Usually both ways of a branch have a count. Else one has, and so has the branch itself.
        for (const std::size_t index : candidates_)
            if (!isExplained(index))
                pairWithOtherWay(index);
        for (const std::size_t index : candidates_)
            if (!isExplained(index))
                pairWithWhole(index);
        return std::move(flips_);
    }

private:
    /// The change of its share of the function.
    double gain(std::size_t index) const {
        return shareOf(counts_[index].after, total_.after) - shareOf(counts_[index].before, total_.before);
    }

    /// The lines of one block have about the same samples, and stand for one branch.
    bool isExplained(std::size_t index) const {
        const auto isNear = [](std::uint64_t one, std::uint64_t other) {
            return std::max(one, other) - std::min(one, other) <= std::max(one, other) / 8;
        };
        return llvm::any_of(explained_, [&](const CountPair& known) {
            return isNear(known.before, counts_[index].before) && isNear(known.after, counts_[index].after);
        });
    }

    static std::optional<FlippedBranch> clearFlipOf(CountPair one, CountPair other) {
        std::optional<FlippedBranch> flip = flipOf({one, other});
        if (!flip || std::min(flip->before.total, flip->after.total) < leastInferredTotal)
            return std::nullopt;
        flip->isInferred = true;
        return flip;
    }

    /// The other way gains about what this one loses.
    void pairWithOtherWay(std::size_t index) {
        std::optional<InferredFlip> best;
        double leastRest = std::abs(gain(index)) / 2;
        for (const std::size_t other : candidates_) {
            const double rest = std::abs(gain(index) + gain(other));
            if (rest >= leastRest || isExplained(other))
                continue;
            if (const std::optional<FlippedBranch> flip = clearFlipOf(counts_[index], counts_[other])) {
                best = {std::min(index, other), std::max(index, other), *flip};
                leastRest = rest;
            }
        }
        if (!best)
            return;
        explained_.insert(explained_.end(), {counts_[best->moved], counts_[best->partner]});
        flips_.push_back(*best);
    }

    /// The whole branch is the least count that is never below this one.
    void pairWithWhole(std::size_t index) {
        const CountPair way = counts_[index];
        const auto size = [this](std::size_t at) {
            return shareOf(counts_[at].before, total_.before) + shareOf(counts_[at].after, total_.after);
        };
        std::optional<std::size_t> whole;
        for (const auto [other, count] : llvm::enumerate(counts_))
            if (count.before >= way.before && count.after >= way.after && size(other) > size(index) * 9 / 8 &&
                (!whole || size(other) < size(*whole)))
                whole = other;
        if (!whole)
            return;
        const CountPair rest = {counts_[*whole].before - way.before, counts_[*whole].after - way.after};
        if (const std::optional<FlippedBranch> flip = clearFlipOf(way, rest)) {
            explained_.insert(explained_.end(), {way, rest});
            flips_.push_back({index, *whole, *flip});
        }
    }

    llvm::ArrayRef<CountPair> counts_;
    CountPair total_;
    std::vector<std::size_t> candidates_;
    std::vector<CountPair> explained_;
    std::vector<InferredFlip> flips_;
};

} // namespace

std::optional<FlippedBranch> flipOf(llvm::ArrayRef<CountPair> ways) {
    const CountPair total = sumOf(ways);
    if (total.before == 0 || total.after == 0)
        return std::nullopt;
    const CountPair former = std::ranges::max(ways, {}, &CountPair::before);
    const CountPair current = std::ranges::max(ways, {}, &CountPair::after);
    if (former.before == current.before || former.after == current.after ||
        shareOf(former.before, total.before) - shareOf(former.after, total.after) < leastSwing)
        return std::nullopt;
    return FlippedBranch{.before = {former.before, total.before}, .after = {former.after, total.after}};
}

std::vector<InferredFlip> inferFlips(llvm::ArrayRef<CountPair> counts) {
    return FlipSearch(counts).run();
}

} // namespace pgolens
