#include "core/merge/InstrMerger.h"

#include "core/merge/Sets.h"
#include "core/profile/InstrSum.h"

#include <llvm/Support/MathExtras.h>

namespace pgolens {

std::size_t InstrMerger::Layer::add(const InstrRecords& addends, std::uint64_t weight) {
    // Profiles of one program mostly hold the same functions; the margin spares a move of the whole table.
    if (records.empty())
        records.reserve(addends.size() + addends.size() / 4);
    indices.reserve(addends.size());
    std::size_t unfit = 0;
    for (std::size_t index = 0; index < addends.size(); ++index) {
        InstrRecord addend = addends.record(index);
        scaleRecord(addend, weight);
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
