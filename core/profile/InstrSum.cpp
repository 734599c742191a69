#include "core/profile/InstrSum.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <tuple>

namespace pgolens {
namespace {

/// The two values above it are the marks for "warm" and "hot".
constexpr std::uint64_t largestCounter = ~std::uint64_t(2);

bool isMarked(const InstrRecord& record) {
    return !record.counters.empty() && isHotnessMark(record.counters.front());
}

/// A value can be listed more than once, as 0 is for each unknown target. Such entries pair off in order.
void addSite(ValueSite& sum, ValueSite addend) {
    std::ranges::stable_sort(sum, {}, &ValueCount::value);
    std::ranges::stable_sort(addend, {}, &ValueCount::value);
    const std::size_t known = sum.size();
    std::size_t next = 0;
    for (const ValueCount& value : addend) {
        while (next < known && sum[next].value < value.value)
            ++next;
        if (next < known && sum[next].value == value.value) {
            sum[next].count = llvm::SaturatingAdd(sum[next].count, value.count);
            ++next;
        } else {
            sum.push_back(value);
        }
    }
    std::ranges::sort(sum, [](const ValueCount& left, const ValueCount& right) {
        return std::tie(right.count, left.value) < std::tie(left.count, right.value);
    });
}

} // namespace

void scaleRecord(InstrRecord& record, std::uint64_t weight) {
    if (weight == 1 || isMarked(record))
        return;
    for (std::uint64_t& count : record.counters)
        count = std::min(llvm::SaturatingMultiply(count, weight), largestCounter);
    for (std::vector<ValueSite>& sites : record.valueSites)
        for (ValueSite& site : sites)
            for (ValueCount& value : site)
                value.count = llvm::SaturatingMultiply(value.count, weight);
}

bool addRecord(InstrRecord& sum, InstrRecord addend) {
    if (sum.counters.size() != addend.counters.size() || isMarked(sum) != isMarked(addend))
        return false;
    if (isMarked(sum)) {
        sum.counters.front() = std::max(sum.counters.front(), addend.counters.front());
        return true;
    }
    for (const auto [count, more] : llvm::zip(sum.counters, addend.counters))
        count = std::min(llvm::SaturatingAdd(count, more), largestCounter);
    if (sum.bitmap.size() != addend.bitmap.size())
        return false;
    for (const auto [bits, more] : llvm::zip(sum.bitmap, addend.bitmap))
        bits |= more;
    bool isComplete = true;
    for (const auto [sites, more] : llvm::zip(sum.valueSites, addend.valueSites)) {
        if (sites.size() != more.size()) {
            isComplete = false;
            continue;
        }
        for (const auto [site, other] : llvm::zip(sites, more))
            addSite(site, std::move(other));
    }
    return isComplete;
}

} // namespace pgolens
