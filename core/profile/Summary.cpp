#include "core/profile/CountSummary.h"
#include "core/profile/Profile.h"
#include "core/profile/SampleSum.h"

#include <llvm/ProfileData/SampleProf.h>

namespace pgolens {
namespace {

/// Shares of the total, in millionths, that the largest counts make up.
constexpr std::uint32_t hotCutoff = 990'000;
constexpr std::uint32_t coldCutoff = 999'999;

void addCounts(CountSummary& counts, const InstrRecords& records) {
    for (std::size_t index = 0; index < records.size(); ++index)
        counts.addCounters(records.record(index).counters);
}

void addCounts(CountSummary& counts, const SampleRecord& record) {
    for (const BodySample& line : record.body)
        counts.add(line.count);
    for (const SampleRecord& inlinee : record.inlinees)
        if ((inlinee.attributes & llvm::sampleprof::ContextDuplicatedIntoBase) == 0)
            addCounts(counts, inlinee);
}

void addCounts(CountSummary& counts, const SampleProfile& profile) {
    if (!profile.isContextSensitive) {
        for (const SampleRecord& record : profile.records)
            addCounts(counts, record);
        return;
    }
    // LLVM first adds up the contexts of each function, since many small counts would lower the threshold.
    std::map<Guid, SampleRecord> functions;
    for (const SampleRecord& record : profile.records)
        addSamples(functions[record.function.guid], record);
    for (const SampleRecord& record : llvm::make_second_range(functions))
        addCounts(counts, record);
}

void addCounts(CountSummary& counts, const MemProfile& profile) {
    for (const MemRecord& record : profile.records)
        for (const Allocation& allocation : record.allocations)
            if (!allocation.stack.empty() && allocation.stack.front().function == record.function)
                counts.add(allocation.info[MemField::TotalSize]);
}

} // namespace

CountThresholds thresholdsOf(const Profile& profile, ProfileKind kind) {
    CountSummary counts;
    switch (traitsOf(kind).records) {
    case RecordType::Counters:
        addCounts(counts, recordsOf(profile, kind));
        break;
    case RecordType::Samples:
        if (profile.sample)
            addCounts(counts, *profile.sample);
        break;
    case RecordType::Allocations:
        if (profile.memory)
            addCounts(counts, *profile.memory);
        break;
    }
    const std::vector<CountSummary::Cutoff> cutoffs = counts.cutoffs({hotCutoff, coldCutoff});
    return {cutoffs.front().leastCount, cutoffs.back().leastCount};
}

std::uint64_t hotThreshold(const Profile& profile, ProfileKind kind) {
    return thresholdsOf(profile, kind).hot;
}

} // namespace pgolens
