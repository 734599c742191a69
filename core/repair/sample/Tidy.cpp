#include "core/repair/sample/Tidy.h"

#include "core/profile/SampleSum.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace pgolens {
namespace {

/// Sorts `items`, and adds up those that `before` cannot tell apart.
template <typename Item, typename Before, typename Add>
void sortAndAdd(std::vector<Item>& items, Before before, Add add) {
    std::ranges::stable_sort(items, before);
    std::size_t distinct = 0;
    for (Item& item : items) {
        if (distinct > 0 && !before(items[distinct - 1], item))
            add(items[distinct - 1], item);
        else if (Item& place = items[distinct++]; &place != &item)
            place = std::move(item);
    }
    items.resize(distinct);
    items.shrink_to_fit();
}

void tidyCounts(std::vector<SymbolCount>& counts) {
    sortAndAdd(
        counts,
        [](const SymbolCount& left, const SymbolCount& right) {
            return left.symbol.guid < right.symbol.guid;
        },
        [](SymbolCount& sum, const SymbolCount& more) {
            sum.count = llvm::SaturatingAdd(sum.count, more.count);
        });
    sortByCount(counts);
}

void addRecord(SampleRecord& sum, const SampleRecord& record) {
    addSamples(sum, record);
}

} // namespace

void tidy(SampleRecord& record) {
    sortAndAdd(
        record.body,
        [](const BodySample& left, const BodySample& right) { return left.location < right.location; },
        [](BodySample& sum, const BodySample& more) {
            sum.count = std::max(sum.count, more.count);
            llvm::append_range(sum.targets, more.targets);
        });
    for (BodySample& sample : record.body)
        tidyCounts(sample.targets);
    sortAndAdd(
        record.inlinees,
        [](const SampleRecord& left, const SampleRecord& right) {
            return left.callSite != right.callSite ? left.callSite < right.callSite
                                                   : symbolBefore(left.function, right.function);
        },
        addRecord);
    sortAndAdd(
        record.vtables,
        [](const VTableSample& left, const VTableSample& right) { return left.location < right.location; },
        [](VTableSample& sum, const VTableSample& more) {
            llvm::append_range(sum.vtables, more.vtables);
            tidyCounts(sum.vtables);
        });
}

void tidy(std::vector<SampleRecord>& records) {
    sortAndAdd(records, contextBefore, addRecord);
}

} // namespace pgolens
