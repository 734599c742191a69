#include "core/match/sample/FlatProfile.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace pgolens {
namespace {

void addTo(std::uint64_t& sum, std::uint64_t amount) {
    sum = llvm::SaturatingAdd(sum, amount);
}

/// Sorts by `key`, and folds each run of equal keys into its first item.
template <typename Item, typename Key, typename Fold>
void foldEqual(std::vector<Item>& items, Key key, Fold fold) {
    if (items.size() < 2)
        return;
    std::ranges::stable_sort(items, {}, key);
    std::vector<Item> folded;
    folded.reserve(items.size());
    for (Item& item : items) {
        if (folded.empty() || std::invoke(key, folded.back()) != std::invoke(key, item))
            folded.push_back(std::move(item));
        else
            fold(folded.back(), item);
    }
    items = std::move(folded);
    items.shrink_to_fit();
}

void foldInstances(FlatFunction& function) {
    const auto guidOfItem = [](const auto& item) { return item.symbol.guid; };
    foldEqual(function.lines, &FlatLine::location, [](FlatLine& sum, const FlatLine& line) {
        addTo(sum.count, line.count);
        addTo(sum.inlinedEntries, line.inlinedEntries);
        addTo(sum.inlinedWeight, line.inlinedWeight);
        llvm::append_range(sum.targets, line.targets);
    });
    for (FlatLine& line : function.lines) {
        addTo(function.weight, line.count);
        foldEqual(line.targets, guidOfItem, [](FlatTarget& sum, const FlatTarget& target) {
            addTo(sum.count, target.count);
            addTo(sum.contextCount, target.contextCount);
            sum.isCalled |= target.isCalled;
            sum.isInlined |= target.isInlined;
        });
        std::ranges::stable_sort(line.targets, std::greater(), &FlatTarget::entries);
    }
    foldEqual(function.vtables, &VTableSample::location, [](VTableSample& sum, const VTableSample& site) {
        llvm::append_range(sum.vtables, site.vtables);
    });
    for (VTableSample& site : function.vtables) {
        foldEqual(site.vtables, guidOfItem,
                  [](SymbolCount& sum, const SymbolCount& item) { addTo(sum.count, item.count); });
        std::ranges::stable_sort(site.vtables, std::greater(), &SymbolCount::count);
    }
}

} // namespace

const FlatLine* FlatFunction::lineAt(SampleLocation location) const {
    const auto found = std::ranges::lower_bound(lines, location, {}, &FlatLine::location);
    return found != lines.end() && found->location == location ? &*found : nullptr;
}

FlatProfile::FlatProfile(const SampleProfile& profile)
    : FlatProfile(profile, llvm::to_vector(llvm::make_pointer_range(profile.records))) {}

FlatProfile::FlatProfile(const SampleProfile& profile, llvm::ArrayRef<const SampleRecord*> records) {
    for (const SampleRecord* record : records) {
        add(profile, *record);
        addContext(profile, *record);
    }
    for (FlatFunction& function : functions_)
        foldInstances(function);
}

const FlatFunction* FlatProfile::find(Guid guid) const {
    const auto found = indices_.find(guid);
    return found == indices_.end() ? nullptr : &functions_[found->second];
}

std::size_t FlatProfile::indexOf(Symbol symbol) {
    const auto [entry, isNew] = indices_.try_emplace(symbol.guid, functions_.size());
    if (isNew)
        functions_.push_back({symbol});
    return entry->second;
}

std::uint64_t FlatProfile::add(const SampleProfile& profile, const SampleRecord& record) {
    const std::size_t index = indexOf(record.function);
    std::uint64_t weight = 0;
    for (const SampleRecord& inlinee : record.inlinees) {
        const std::uint64_t inlinedWeight = add(profile, inlinee);
        const std::uint64_t entries = entriesOf(inlinee);
        functions_[index].lines.push_back(
            {loadedLocation(inlinee.callSite, profile),
             0,
             entries,
             inlinedWeight,
             {{.symbol = inlinee.function, .count = entries, .isInlined = true}}});
        addTo(weight, inlinedWeight);
    }

    FlatFunction& function = functions_[index];
    function.hasRecord = true;
    if (function.checksum == 0)
        function.checksum = record.checksum;
    addTo(function.entries, entriesOf(record));
    for (const BodySample& sample : record.body) {
        FlatLine line = {loadedLocation(sample.location, profile), sample.count};
        for (const SymbolCount& target : sample.targets)
            line.targets.push_back({.symbol = target.symbol, .count = target.count, .isCalled = true});
        function.lines.push_back(std::move(line));
        addTo(weight, sample.count);
    }
    for (const VTableSample& site : record.vtables)
        function.vtables.push_back({loadedLocation(site.location, profile), site.vtables});
    return weight;
}

void FlatProfile::addContext(const SampleProfile& profile, const SampleRecord& record) {
    FlatTarget callee = {.symbol = record.function, .contextCount = entriesOf(record)};
    for (const ContextFrame& frame : llvm::reverse(record.callers)) {
        const std::size_t caller = indexOf(frame.function);
        functions_[caller].lines.push_back(
            {.location = loadedLocation(frame.callSite, profile), .targets = {callee}});
        // The outer calls are counted by the callers' own contexts.
        callee = {frame.function};
    }
}

SampleLocation loadedLocation(SampleLocation recorded, const SampleProfile& profile) {
    constexpr std::uint32_t bitsOfIr = 0xff;
    return {recorded.offset,
            profile.isFlowSensitive ? recorded.discriminator & bitsOfIr : recorded.discriminator};
}

std::uint64_t entriesOf(const SampleRecord& record) {
    if (record.head > 0)
        return record.head;
    if (!record.body.empty() &&
        (record.inlinees.empty() || record.body.front().location < record.inlinees.front().callSite))
        return std::max<std::uint64_t>(record.body.front().count, record.total > 0);
    std::uint64_t entries = 0;
    for (const SampleRecord& inlinee : record.inlinees)
        if (inlinee.callSite == record.inlinees.front().callSite)
            addTo(entries, entriesOf(inlinee));
    return std::max<std::uint64_t>(entries, record.total > 0);
}

} // namespace pgolens
