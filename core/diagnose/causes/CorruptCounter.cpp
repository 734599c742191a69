#include "core/diagnose/causes/Causes.h"
#include "core/profile/CorruptCounters.h"

namespace pgolens {
namespace {

/// Another table, with its corrupt counters at 0.
class SoundRecords final : public InstrRecords {
public:
    explicit SoundRecords(const InstrRecords& records) : records_(records) {}

    std::size_t size() const override { return records_.size(); }
    InstrHeadline headline(std::size_t index) const override {
        InstrHeadline headline = records_.headline(index);
        headline.weight = weightOfCounters(record(index).counters);
        return headline;
    }
    InstrRecord record(std::size_t index) const override {
        InstrRecord record = records_.record(index);
        if (hasCorruptCounter(record.counters))
            std::ranges::replace_if(
                record.counters, [](std::uint64_t count) { return count >= leastCorruptCount; }, 0);
        return record;
    }
    llvm::SmallVector<std::size_t, 1> find(llvm::StringRef key) const override { return records_.find(key); }

private:
    const InstrRecords& records_;
};

/// 0 if none of the function's counts is corrupt.
std::uint64_t corruptCountOf(const FunctionMatch& function, const Match& match) {
    if (function.weights.total() < leastCorruptCount)
        return 0;
    if (!function.record)
        return function.weights.total();
    const InstrRecord record = recordsOf(*match.profile, match.kind).record(*function.record);
    return hasCorruptCounter(record.counters) ? std::ranges::max(record.counters) : 0;
}

std::uint64_t soundThreshold(const Match& match) {
    InstrProfile sound;
    sound.records = std::make_shared<SoundRecords>(recordsOf(*match.profile, match.kind));
    return hotThreshold({.instr = std::make_shared<InstrProfile>(std::move(sound))}, ProfileKind::Instr);
}

} // namespace

void findCorruptCounters(CauseSearch& search) {
    const Match& match = search.match;
    // Bytes set no threshold.
    if (match.traits().weighsAllocations)
        return;
    std::multimap<std::uint64_t, FunctionId, std::greater<>> corrupt;
    for (const auto [index, function] : llvm::enumerate(match.functions))
        if (const std::uint64_t count = corruptCountOf(*function, match))
            corrupt.emplace(count, FunctionId(index));
    if (corrupt.empty())
        return;

    Diagnosis finding = {.id = "corrupt-counter",
                         .verdict = "This profile is corrupt: an impossible count makes all other code look "
                                    "cold.",
                         .gateFailure = "a corrupt count outweighs the real ones"};
    for (const auto& [count, id] : corrupt) {
        finding.functions.push_back(id);
        finding.weight = llvm::SaturatingAdd(finding.weight, match[id].weights.total());
    }
    finding.message =
        llvm::formatv("No run reaches a count of {0}, as in {1}. Such a count can ruin the hot threshold, so "
                      "that the compiler takes all other code for cold. The threshold is {2}",
                      formatCount(corrupt.begin()->first), search.labels(finding.functions),
                      formatCount(hotThreshold(*match.profile, match.kind)));
    if (isSampleKind(match.kind)) {
        finding.remedy = "Make the profile again from its recording, or leave the function out with "
                         "llvm-profdata merge --sample --no-function=NAME.";
    } else {
        finding.message += ", and without it would be " + formatCount(soundThreshold(match));
        finding.remedy = "Run pgolens repair, which drops the corrupt counter. Look for a stray write in the "
                         "trained program, or for runs that share one raw file without %m or %p.";
    }
    finding.message += ".";
    search.note(std::move(finding));
}

} // namespace pgolens
