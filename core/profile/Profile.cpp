#include "core/profile/Profile.h"

#include <llvm/ADT/StringExtras.h>

#include <cassert>

namespace pgolens {
namespace {

ProfileKind kindOf(const SampleProfile& sample) {
    if (sample.isContextSensitive || sample.isPreInlined)
        return ProfileKind::Cs;
    return sample.isProbeBased ? ProfileKind::Probe : ProfileKind::Sample;
}

std::shared_ptr<const InstrRecords> InstrProfile::* tableOf(ProfileKind kind) {
    return traitsOf(kind).earlierLayer ? &InstrProfile::csRecords : &InstrProfile::records;
}

} // namespace

std::vector<ProfileKind> Profile::kinds() const {
    std::vector<ProfileKind> result;
    if (instr && instr->records->size() != 0)
        result.push_back(ProfileKind::Instr);
    if (sample)
        result.push_back(kindOf(*sample));
    if (memory && !memory->records.empty())
        result.push_back(ProfileKind::MemProf);
    if (instr && instr->csRecords->size() != 0)
        result.push_back(ProfileKind::CsInstr);
    if (result.empty())
        result.push_back(memory && !instr ? ProfileKind::MemProf : ProfileKind::Instr);
    return result;
}

const InstrRecords& recordsOf(const Profile& profile, ProfileKind kind) {
    static const InstrProfile none;
    return *((profile.instr ? *profile.instr : none).*tableOf(kind));
}

InstrProfile withRecords(InstrProfile profile, ProfileKind kind,
                         std::shared_ptr<const InstrRecords> records) {
    assert(traitsOf(kind).records == RecordType::Counters && records);
    profile.*tableOf(kind) = std::move(records);
    return profile;
}

Profile withLayer(Profile profile, ProfileKind kind, const Profile& source) {
    switch (traitsOf(kind).records) {
    case RecordType::Counters:
        if (source.instr) {
            // The header and the names of targets, which both layers share, come with the source.
            InstrProfile joined = *source.instr;
            for (const auto table : {&InstrProfile::records, &InstrProfile::csRecords})
                if (table != tableOf(kind))
                    joined.*table = profile.instr ? (*profile.instr).*table : makeInstrRecords({});
            profile.instr = std::make_shared<const InstrProfile>(std::move(joined));
        }
        break;
    case RecordType::Samples:
        profile.sample = source.sample;
        break;
    case RecordType::Allocations:
        profile.memory = source.memory;
        break;
    }
    return profile;
}

std::string describeContent(const Profile& profile) {
    std::vector<std::string> layers;
    for (const ProfileKind kind : profile.kinds()) {
        const KindTraits& traits = traitsOf(kind);
        const bool isFrontEnd = traits.countsBlocks && profile.instr && profile.instr->isFrontEnd;
        layers.push_back(((isFrontEnd ? "a front-end" : traits.article) + " " + traits.description).str());
    }
    const std::string last = layers.back();
    layers.pop_back();
    return layers.empty() ? last : llvm::join(layers, ", ") + " and " + last;
}

} // namespace pgolens
