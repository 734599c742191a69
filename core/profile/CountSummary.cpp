#include "core/profile/CountSummary.h"

#include "core/profile/InstrProfile.h"

#include <algorithm>

namespace pgolens {

void CountSummary::add(std::uint64_t count) {
    ++countCount_;
    total_ += count;
    if (count != 0)
        counts_.push_back(count);
}

void CountSummary::addCounters(llvm::ArrayRef<std::uint64_t> counters) {
    if (counters.empty() || isHotnessMark(counters.front()))
        return;
    ++recordCount_;
    add(counters.front());
    largestFirst_ = std::max(largestFirst_, counters.front());
    for (const std::uint64_t count : counters.drop_front()) {
        add(count);
        largestOther_ = std::max(largestOther_, count);
    }
}

std::vector<CountSummary::Cutoff> CountSummary::cutoffs(llvm::ArrayRef<std::uint32_t> shares) {
    constexpr std::uint32_t whole = 1'000'000;
    std::ranges::sort(counts_, std::greater());
    std::vector<Cutoff> result;
    std::size_t taken = 0;
    std::uint64_t least = 0;
    std::uint64_t sum = 0;
    for (const std::uint32_t share : shares) {
        const std::uint64_t wanted = total_ / whole * share + total_ % whole * share / whole;
        // Equal counts are taken together.
        while (taken < counts_.size() && (sum < wanted || counts_[taken] == least)) {
            least = counts_[taken++];
            sum += least;
        }
        result.push_back({share, least, taken});
    }
    return result;
}

std::vector<std::uint64_t> CountSummary::fields() const {
    return {recordCount_,  countCount_, largestFirst_, std::max(largestFirst_, largestOther_),
            largestOther_, total_};
}

} // namespace pgolens
