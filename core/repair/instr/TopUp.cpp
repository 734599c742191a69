#include "core/repair/instr/TopUp.h"

#include "core/profile/CorruptCounters.h"
#include "core/support/Format.h"

#include <llvm/Support/MathExtras.h>

namespace pgolens {

TopUp::TopUp(std::shared_ptr<const Profile> profile, const Match& match)
    : profile_(std::move(profile)), records_(recordsOf(*profile_, match.kind)) {
    const auto soundWeightOf = [](const InstrRecords& records) {
        std::uint64_t total = 0;
        for (std::size_t index = 0; index < records.size(); ++index)
            if (const std::uint64_t weight = records.headline(index).weight; weight < leastCorruptCount)
                total = llvm::SaturatingAdd(total, weight);
        return total;
    };
    scale_ = shareOf(soundWeightOf(recordsOf(*match.profile, match.kind)), soundWeightOf(records_));
}

const TopUp::Run* TopUp::find(const Function& function) const {
    const std::optional<Run>& run = runs_.get(&function, [&]() -> std::optional<Run> {
        const InstrProfile& flags = *profile_->instr;
        for (const std::size_t index : records_.find(function.key.text())) {
            InstrRecord record = records_.record(index);
            if (!hashFits(record.hash, function, flags) ||
                record.counters.size() != counterCount(function, flags) ||
                weightOfCounters(record.counters) == 0 || hasCorruptCounter(record.counters))
                continue;
            FlowCounts counts = spreadCounters(function, flags, record.counters);
            return Run{std::move(record), std::move(counts)};
        }
        return std::nullopt;
    });
    return run ? &*run : nullptr;
}

} // namespace pgolens
