#include "core/merge/MemProfMerger.h"

#include "core/merge/Sets.h"

#include <llvm/Support/MathExtras.h>

namespace pgolens {
namespace {

using enum MemField;

constexpr std::array totals = {
    AllocCount,          TotalAccessCount, TotalSize,         TotalLifetime,      NumMigratedCpu,
    NumLifetimeOverlaps, NumSameAllocCpu,  NumSameDeallocCpu, TotalAccessDensity, TotalLifetimeAccessDensity};
constexpr std::array minima = {MinAccessCount, MinSize, MinLifetime, MinAccessDensity,
                               MinLifetimeAccessDensity};
constexpr std::array maxima = {MaxAccessCount,           MaxSize,   MaxLifetime, MaxAccessDensity,
                               MaxLifetimeAccessDensity, DataTypeId};
/// These describe one allocation, the last that was freed, and so stay together.
constexpr std::array latest = {DeallocTimestamp, AllocTimestamp, AllocCpuId, DeallocCpuId};

/// A context that an earlier merge took from a file of totals has zeros for its extremes, which are no
/// minima.
std::uint32_t measuredFields(const AllocationInfo& info, std::uint32_t schema) {
    if ((schema & schemaBit(MaxSize)) != 0 && info[MaxSize] == 0 && info[TotalSize] != 0)
        for (const MemField field : minima)
            schema &= ~schemaBit(field);
    return schema;
}

void combine(AllocationInfo& sum, std::uint32_t sumFields, const AllocationInfo& addend,
             std::uint32_t addendFields, std::uint64_t weight) {
    for (const MemField field : totals)
        sum[field] = llvm::SaturatingMultiplyAdd(addend[field], weight, sum[field]);
    for (const MemField field : minima)
        if ((addendFields & schemaBit(field)) != 0)
            sum[field] =
                (sumFields & schemaBit(field)) != 0 ? std::min(sum[field], addend[field]) : addend[field];
    for (const MemField field : maxima)
        sum[field] = std::max(sum[field], addend[field]);
    const auto differing =
        std::ranges::find_if(latest, [&](MemField field) { return sum[field] != addend[field]; });
    if (differing != latest.end() && sum[*differing] < addend[*differing])
        for (const MemField field : latest)
            sum[field] = addend[field];
}

} // namespace

void MemProfMerger::add(const MemProfile& profile, std::uint64_t weight) {
    sum_.schema |= profile.schema;
    sum_.names.insert(profile.names.begin(), profile.names.end());
    for (const MemRecord& addend : profile.records) {
        Record& record = records_[addend.function];
        const std::vector<const Allocation*> distinct = distinctAllocations(addend);
        for (const auto& [stack, info] : llvm::make_pointee_range(distinct)) {
            Context& context = record.allocations[stack];
            const std::uint32_t measured = measuredFields(info, profile.schema);
            combine(context.info, context.measured, info, measured, weight);
            context.measured |= measured;
        }
        for (const MemCallSite& site : addend.callSites)
            unite(record.callees[site.stack], site.callees);
    }

    for (const DataAccess& addend : profile.dataAccesses) {
        DataAccess& access = dataAccesses_
                                 .try_emplace({addend.symbol, addend.literalHash},
                                              DataAccess{addend.symbol, addend.literalHash})
                                 .first->second;
        access.count = llvm::SaturatingMultiplyAdd(addend.count, weight, access.count);
        unite(access.locations, addend.locations);
    }
    unite(sum_.coldSymbols, profile.coldSymbols);
    unite(sum_.coldLiteralHashes, profile.coldLiteralHashes);
}

MemProfile MemProfMerger::finish() {
    for (const auto& [function, record] : std::exchange(records_, {})) {
        MemRecord& merged = sum_.records.emplace_back();
        merged.function = function;
        for (const auto& [stack, context] : record.allocations)
            merged.allocations.push_back({stack, context.info});
        for (const auto& [stack, callees] : record.callees)
            merged.callSites.push_back({stack, callees});
    }
    llvm::append_range(sum_.dataAccesses, llvm::make_second_range(dataAccesses_));
    // What one run touched is not cold.
    std::erase_if(sum_.coldSymbols, [this](Name symbol) { return dataAccesses_.contains({symbol, 0}); });
    std::erase_if(sum_.coldLiteralHashes,
                  [this](std::uint64_t hash) { return dataAccesses_.contains({{}, hash}); });
    return std::move(sum_);
}

} // namespace pgolens
