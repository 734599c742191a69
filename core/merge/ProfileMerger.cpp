#include "core/merge/ProfileMerger.h"

#include "core/profile/Compatibility.h"
#include "core/support/Format.h"

namespace pgolens {
namespace {

template <typename Merger>
Merger& started(std::optional<Merger>& merger) {
    return merger ? *merger : merger.emplace();
}

} // namespace

Error ProfileMerger::add(const Profile& profile, std::uint64_t weight) {
    for (const Profile& model : models_)
        if (Error error = checkCompatible(model, profile, "merged"))
            return error;
    const bool addsTraits = (profile.instr && !instr_) || (profile.memory && !memory_) ||
                            (profile.sample && (!sample_ || sample_->isEmpty()));
    if (addsTraits)
        models_.push_back(profile);

    if (profile.instr)
        if (const std::size_t unfit = started(instr_).add(*profile.instr, weight))
            notes_.push_back(profile.path + ": " + formatAmount(unfit, "record") +
                             " could not be added in full: an earlier record of the same name and hash has "
                             "other counters or value sites");
    if (profile.sample)
        if (const std::size_t unfit = started(sample_).add(*profile.sample, weight))
            notes_.push_back(
                profile.path + ": " + formatAmount(unfit, "function instance") +
                " left out: an earlier profile has another checksum for the function. With the code "
                "and baselines, profiles of different revisions are repaired first");
    if (profile.memory)
        started(memory_).add(*profile.memory, weight);
    return Error::success();
}

Profile ProfileMerger::finish() {
    models_.clear();
    Profile sum;
    if (instr_)
        sum.instr = std::make_shared<InstrProfile>(instr_->finish());
    if (sample_)
        sum.sample = std::make_shared<SampleProfile>(sample_->finish());
    if (memory_)
        sum.memory = std::make_shared<MemProfile>(memory_->finish());
    return sum;
}

} // namespace pgolens
