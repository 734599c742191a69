#include "core/merge/SampleMerger.h"

#include "core/merge/Sets.h"

namespace pgolens {
namespace {

/// With MD5 names in one input, all go by their GUIDs, which also changes their order.
void dropNames(SampleRecord& record) {
    const auto dropFromCounts = [](std::vector<SymbolCount>& counts) {
        for (SymbolCount& entry : counts)
            entry.symbol.name = {};
        sortByCount(counts);
    };
    record.function.name = {};
    for (ContextFrame& caller : record.callers)
        caller.function.name = {};
    for (BodySample& line : record.body)
        dropFromCounts(line.targets);
    for (VTableSample& site : record.vtables)
        dropFromCounts(site.vtables);
    std::ranges::for_each(record.inlinees, dropNames);
    std::ranges::sort(record.inlinees, callSiteBefore);
}

bool hasUniqueSuffix(const SampleRecord& record) {
    return record.function.name.text().contains(".__uniq.") || llvm::any_of(record.inlinees, hasUniqueSuffix);
}

} // namespace

std::size_t SampleMerger::add(const SampleProfile& profile, std::uint64_t weight) {
    if (profile.hasMd5Names && !sum_.hasMd5Names)
        std::ranges::for_each(llvm::make_second_range(records_), dropNames);
    for (bool SampleProfile::* flag :
         {&SampleProfile::isProbeBased, &SampleProfile::isContextSensitive, &SampleProfile::isPreInlined,
          &SampleProfile::isFlowSensitive, &SampleProfile::isPartial, &SampleProfile::hasMd5Names})
        sum_.*flag = sum_.*flag || profile.*flag;
    // Formats that have no flag for the suffixes always claim them.
    if (!sum_.hasUniqueSuffixes && profile.hasUniqueSuffixes)
        sum_.hasUniqueSuffixes = profile.loadsOnDemand || llvm::any_of(profile.records, hasUniqueSuffix);
    unite(sum_.symbolList, profile.symbolList);

    std::size_t leftOut = 0;
    const auto addRecord = [&](const SampleRecord& record) {
        SampleRecord& sum = records_.try_emplace(contextKeyOf(record), withoutSamples(record)).first->second;
        leftOut += addSamples(sum, record, weight);
    };
    for (const SampleRecord& record : profile.records) {
        if (profile.hasMd5Names == sum_.hasMd5Names) {
            addRecord(record);
            continue;
        }
        SampleRecord nameless = record;
        dropNames(nameless);
        addRecord(nameless);
    }
    return leftOut;
}

SampleProfile SampleMerger::finish() {
    sum_.loadsOnDemand = sum_.hasNameTable = true;
    sum_.records.reserve(records_.size());
    for (SampleRecord& record : llvm::make_second_range(records_))
        sum_.records.push_back(std::move(record));
    records_.clear();
    std::ranges::sort(sum_.records, contextBefore);
    return std::move(sum_);
}

} // namespace pgolens
