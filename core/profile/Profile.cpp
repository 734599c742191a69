#include "core/profile/Profile.h"

#include <llvm/ADT/StringExtras.h>

namespace pgolens {
namespace {

struct KindWords {
    ProfileKind kind;
    llvm::StringLiteral name;
    llvm::StringLiteral description;
    llvm::StringLiteral unit;
};

constexpr std::array<KindWords, 6> kindWords = {{
    {ProfileKind::Instr, "instr", "instrumentation profile", "counts"},
    {ProfileKind::CsInstr, "cs-instr", "context-sensitive instrumentation profile", "counts"},
    {ProfileKind::Sample, "sample", "line-based sample profile", "samples"},
    {ProfileKind::Probe, "probe", "probe-based sample profile", "samples"},
    {ProfileKind::Cs, "cs", "context-sensitive sample profile", "samples"},
    {ProfileKind::MemProf, "memprof", "MemProf profile", "bytes"},
}};

const KindWords& wordsFor(ProfileKind kind) {
    return kindWords[static_cast<std::size_t>(kind)];
}

ProfileKind kindOf(const SampleProfile& sample) {
    if (sample.isContextSensitive || sample.isPreInlined)
        return ProfileKind::Cs;
    return sample.isProbeBased ? ProfileKind::Probe : ProfileKind::Sample;
}

} // namespace

llvm::StringRef kindName(ProfileKind kind) {
    return wordsFor(kind).name;
}

std::optional<ProfileKind> parseKind(llvm::StringRef name) {
    for (const KindWords& words : kindWords)
        if (words.name == name)
            return words.kind;
    return std::nullopt;
}

llvm::StringRef describeKind(ProfileKind kind) {
    return wordsFor(kind).description;
}

llvm::StringRef weightUnit(ProfileKind kind) {
    return wordsFor(kind).unit;
}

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
    const InstrProfile& instr = profile.instr ? *profile.instr : none;
    return kind == ProfileKind::CsInstr ? *instr.csRecords : *instr.records;
}

std::string describeContent(const Profile& profile) {
    std::vector<std::string> layers;
    for (const ProfileKind kind : profile.kinds()) {
        const bool isInstr = kind == ProfileKind::Instr;
        const bool isFrontEnd = isInstr && profile.instr && profile.instr->isFrontEnd;
        layers.push_back((isFrontEnd ? "a front-end " : isInstr ? "an " : "a ") + describeKind(kind).str());
    }
    const std::string last = layers.back();
    layers.pop_back();
    return layers.empty() ? last : llvm::join(layers, ", ") + " and " + last;
}

} // namespace pgolens
