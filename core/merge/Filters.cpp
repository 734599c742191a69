#include "core/merge/Filters.h"

#include "core/profile/CorruptCounters.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace pgolens {
namespace {

/// The sum comes first, since it needs no decoding.
bool isCorrupt(const InstrRecords& records, std::size_t index) {
    return records.headline(index).weight >= leastCorruptCount &&
           hasCorruptCounter(records.record(index).counters);
}

std::uint64_t largestCount(const SampleRecord& record) {
    std::uint64_t largest = 0;
    for (const BodySample& line : record.body)
        largest = std::max(largest, line.count);
    for (const SampleRecord& inlinee : record.inlinees)
        largest = std::max(largest, largestCount(inlinee));
    return largest;
}

Profile filterInstr(Profile profile, llvm::function_ref<bool(const InstrRecords&, std::size_t)> keeps) {
    if (!profile.instr)
        return profile;
    InstrProfile instr = *profile.instr;
    for (std::shared_ptr<const InstrRecords>* table : {&instr.records, &instr.csRecords})
        *table = filterRecords(**table, [&](std::size_t index) { return keeps(**table, index); });
    profile.instr = std::make_shared<const InstrProfile>(std::move(instr));
    return profile;
}

} // namespace

std::vector<CorruptRecord> findCorruptRecords(const Profile& profile) {
    std::vector<CorruptRecord> found;
    if (profile.instr)
        for (const InstrRecords* records : {profile.instr->records.get(), profile.instr->csRecords.get()})
            for (std::size_t index = 0; index < records->size(); ++index)
                if (isCorrupt(*records, index)) {
                    const InstrRecord record = records->record(index);
                    found.push_back({record.key.str(), std::ranges::max(record.counters)});
                }
    if (profile.sample)
        for (const SampleRecord& record : profile.sample->records)
            if (const std::uint64_t count = largestCount(record); count >= leastCorruptCount)
                found.push_back({record.function.name.empty() ? "GUID " + std::to_string(record.function.guid)
                                                              : record.function.name.str(),
                                 count});
    return found;
}

Profile withoutCorruptRecords(Profile profile) {
    if (profile.sample) {
        SampleProfile sample = *profile.sample;
        std::erase_if(sample.records,
                      [](const SampleRecord& record) { return largestCount(record) >= leastCorruptCount; });
        profile.sample = std::make_shared<const SampleProfile>(std::move(sample));
    }
    return filterInstr(std::move(profile), [](const InstrRecords& records, std::size_t index) {
        return !isCorrupt(records, index);
    });
}

Profile withoutUnrunFunctions(Profile profile) {
    const std::shared_ptr<const InstrProfile> whole = profile.instr;
    const auto hasRun = [](const InstrRecords& records, llvm::StringRef key) {
        return llvm::any_of(records.find(key), [&](std::size_t index) {
            const InstrRecord record = records.record(index);
            const auto isSet = [](std::uint64_t value) { return value != 0; };
            return llvm::any_of(record.counters, isSet) || llvm::any_of(record.bitmap, isSet);
        });
    };
    return filterInstr(std::move(profile), [&](const InstrRecords& records, std::size_t index) {
        const llvm::StringRef key = records.headline(index).key;
        return hasRun(*whole->records, key) || hasRun(*whole->csRecords, key);
    });
}

} // namespace pgolens
