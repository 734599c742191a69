#include "core/merge/InstrMerger.h"

#include "core/merge/Sets.h"

#include <llvm/Support/MathExtras.h>

namespace pgolens {
namespace {

/// The two values above it are the marks for "warm" and "hot".
constexpr std::uint64_t largestCounter = ~std::uint64_t(2);

bool isMarked(const InstrRecord& record) {
    return !record.counters.empty() && isHotnessMark(record.counters.front());
}

void scale(InstrRecord& record, std::uint64_t weight) {
    if (weight == 1 || isMarked(record))
        return;
    for (std::uint64_t& count : record.counters)
        count = std::min(llvm::SaturatingMultiply(count, weight), largestCounter);
    for (std::vector<ValueSite>& sites : record.valueSites)
        for (ValueSite& site : sites)
            for (ValueCount& value : site)
                value.count = llvm::SaturatingMultiply(value.count, weight);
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

/// False if a part of `addend` has another shape, and was left out.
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

} // namespace

std::size_t InstrMerger::Layer::add(const InstrRecords& addends, std::uint64_t weight) {
    // Profiles of one program mostly hold the same functions; the margin spares a move of the whole table.
    if (records.empty())
        records.reserve(addends.size() + addends.size() / 4);
    indices.reserve(addends.size());
    std::size_t unfit = 0;
    for (std::size_t index = 0; index < addends.size(); ++index) {
        InstrRecord addend = addends.record(index);
        scale(addend, weight);
        const auto [entry, isNew] = indices.try_emplace({addend.key, addend.hash}, records.size());
        if (isNew)
            records.push_back(std::move(addend));
        else if (!addRecord(records[entry->second], std::move(addend)))
            ++unfit;
    }
    return unfit;
}

std::size_t InstrMerger::add(const InstrProfile& profile, std::uint64_t weight) {
    sum_.isFrontEnd = profile.isFrontEnd;
    sum_.entryFirst = profile.entryFirst;
    sum_.loopEntries = profile.loopEntries;
    sum_.isCoverage = profile.isCoverage;
    sum_.entryOnly = profile.entryOnly;
    unite(sum_.vtableNames, profile.vtableNames);
    unite(sum_.knownNames, profile.knownNames);
    unite(sum_.binaryIds, profile.binaryIds);
    for (const TemporalTrace& trace : profile.temporalTraces)
        sum_.temporalTraces.push_back({llvm::SaturatingMultiply(trace.weight, weight), trace.functions});
    sum_.temporalStreamSize = llvm::SaturatingAdd(sum_.temporalStreamSize, profile.temporalStreamSize);
    return plain_.add(*profile.records, weight) + contextSensitive_.add(*profile.csRecords, weight);
}

InstrProfile InstrMerger::finish() {
    sum_.records = makeInstrRecords(std::exchange(plain_, Layer()).records);
    sum_.csRecords = makeInstrRecords(std::exchange(contextSensitive_, Layer()).records);
    return std::move(sum_);
}

} // namespace pgolens
