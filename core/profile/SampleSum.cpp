#include "core/profile/SampleSum.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace pgolens {
namespace {

/// Joins two lists that are sorted by `before`. An item that `sums` lacks starts as `blank` makes it.
template <typename T, typename Before, typename Blank, typename Add>
void addSorted(std::vector<T>& sums, const std::vector<T>& addends, Before before, Blank blank, Add add) {
    if (addends.empty())
        return;
    std::vector<T> joined;
    joined.reserve(std::max(sums.size(), addends.size()));
    auto next = sums.begin();
    for (const T& addend : addends) {
        while (next != sums.end() && !before(addend, *next))
            joined.push_back(std::move(*next++));
        if (joined.empty() || before(joined.back(), addend))
            joined.push_back(blank(addend));
        add(joined.back(), addend);
    }
    std::move(next, sums.end(), std::back_inserter(joined));
    sums = std::move(joined);
}

void addCounts(std::vector<SymbolCount>& sums, std::vector<SymbolCount> addends, std::uint64_t weight) {
    const auto before = [](const SymbolCount& left, const SymbolCount& right) {
        return left.symbol.guid < right.symbol.guid;
    };
    std::ranges::sort(sums, before);
    std::ranges::sort(addends, before);
    addSorted(
        sums, addends, before, [](const SymbolCount& model) { return SymbolCount{model.symbol}; },
        [weight](SymbolCount& sum, const SymbolCount& addend) {
            sum.count = llvm::SaturatingMultiplyAdd(addend.count, weight, sum.count);
        });
    sortByCount(sums);
}

template <typename T, typename Add>
void addByLocation(std::vector<T>& sums, const std::vector<T>& addends, Add add) {
    addSorted(
        sums, addends, [](const T& left, const T& right) { return left.location < right.location; },
        [](const T& model) { return T{model.location}; }, add);
}

} // namespace

bool symbolBefore(const Symbol& left, const Symbol& right) {
    return left.name == right.name ? left.guid < right.guid : left.name < right.name;
}

bool contextBefore(const SampleRecord& left, const SampleRecord& right) {
    if (left.function != right.function)
        return symbolBefore(left.function, right.function);
    return std::ranges::lexicographical_compare(
        left.callers, right.callers, [](const ContextFrame& one, const ContextFrame& other) {
            return one.function == other.function ? one.callSite < other.callSite
                                                  : symbolBefore(one.function, other.function);
        });
}

bool callSiteBefore(const SampleRecord& left, const SampleRecord& right) {
    return left.callSite == right.callSite ? symbolBefore(left.function, right.function)
                                           : left.callSite < right.callSite;
}

ContextKey contextKeyOf(const SampleRecord& record) {
    ContextKey key = {{record.function.guid, {}}};
    for (const ContextFrame& caller : record.callers)
        key.emplace_back(caller.function.guid, caller.callSite);
    return key;
}

void sortByCount(std::vector<SymbolCount>& counts) {
    std::ranges::sort(counts, [](const SymbolCount& left, const SymbolCount& right) {
        return left.count == right.count ? symbolBefore(left.symbol, right.symbol) : left.count > right.count;
    });
}

std::size_t addSamples(SampleRecord& sum, const SampleRecord& addend, std::uint64_t weight) {
    if (sum.checksum != 0 && sum.checksum != addend.checksum)
        return 1;
    sum.checksum = addend.checksum;
    sum.total = llvm::SaturatingMultiplyAdd(addend.total, weight, sum.total);
    sum.head = llvm::SaturatingMultiplyAdd(addend.head, weight, sum.head);
    addByLocation(sum.body, addend.body, [weight](BodySample& line, const BodySample& other) {
        line.count = llvm::SaturatingMultiplyAdd(other.count, weight, line.count);
        addCounts(line.targets, other.targets, weight);
    });
    addByLocation(sum.vtables, addend.vtables, [weight](VTableSample& site, const VTableSample& other) {
        addCounts(site.vtables, other.vtables, weight);
    });
    std::size_t leftOut = 0;
    addSorted(sum.inlinees, addend.inlinees, callSiteBefore, withoutSamples,
              [&](SampleRecord& inlinee, const SampleRecord& other) {
                  leftOut += addSamples(inlinee, other, weight);
              });
    return leftOut;
}

SampleRecord withoutSamples(const SampleRecord& record) {
    return {.function = record.function,
            .callers = record.callers,
            .callSite = record.callSite,
            .attributes = record.attributes};
}

} // namespace pgolens
