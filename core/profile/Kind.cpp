#include "core/profile/Kind.h"

#include "core/profile/Profile.h"
#include "core/support/Format.h"

#include <llvm/Support/ErrorHandling.h>

#include <cassert>

namespace pgolens {
namespace {

/// In the order of `ProfileKind`.
constexpr std::array<KindTraits, 6> kinds = {{
    {.kind = ProfileKind::Instr,
     .records = RecordType::Counters,
     .name = "instr",
     .article = "an",
     .description = "instrumentation profile",
     .weightUnit = "counts",
     .callUnit = "call",
     .extension = "profdata",
     .stage = Stage::Instr,
     .countsBlocks = true,
     .takesRemapping = true},
    {.kind = ProfileKind::CsInstr,
     .records = RecordType::Counters,
     .name = "cs-instr",
     .article = "a",
     .description = "context-sensitive instrumentation profile",
     .weightUnit = "counts",
     .callUnit = "call",
     .extension = "profdata",
     .stage = Stage::CsInstr,
     .earlierLayer = ProfileKind::Instr,
     .countsBlocks = true,
     .takesRemapping = true},
    {.kind = ProfileKind::Sample,
     .records = RecordType::Samples,
     .name = "sample",
     .article = "a",
     .description = "line-based sample profile",
     .weightUnit = "samples",
     .callUnit = "sample",
     .extension = "prof",
     .stage = Stage::Lines,
     .isSampled = true,
     .usesLocations = true,
     .hasContexts = true,
     .takesRemapping = true},
    {.kind = ProfileKind::Probe,
     .records = RecordType::Samples,
     .name = "probe",
     .article = "a",
     .description = "probe-based sample profile",
     .weightUnit = "samples",
     .callUnit = "sample",
     .extension = "prof",
     .stage = Stage::Probes,
     .isSampled = true,
     .usesLocations = true,
     .hasContexts = true,
     .takesRemapping = true},
    {.kind = ProfileKind::Cs,
     .records = RecordType::Samples,
     .name = "cs",
     .article = "a",
     .description = "context-sensitive sample profile",
     .weightUnit = "samples",
     .callUnit = "sample",
     .extension = "prof",
     .stage = Stage::Probes,
     .isSampled = true,
     .usesLocations = true,
     .hasContexts = true,
     .takesRemapping = true},
    {.kind = ProfileKind::MemProf,
     .records = RecordType::Allocations,
     .name = "memprof",
     .article = "a",
     .description = "MemProf profile",
     .weightUnit = "bytes",
     .callUnit = "allocation",
     .extension = "profdata",
     .stage = Stage::Instr,
     .weighsAllocations = true,
     .usesLocations = true,
     .hasContexts = true},
}};

} // namespace

llvm::ArrayRef<KindTraits> allKinds() {
    return kinds;
}

const KindTraits& traitsOf(ProfileKind kind) {
    const auto index = static_cast<std::size_t>(kind);
    assert(index < kinds.size() && kinds[index].kind == kind && "each kind has its row, in order");
    return kinds[index];
}

std::optional<ProfileKind> parseKind(llvm::StringRef name) {
    for (const KindTraits& traits : kinds)
        if (traits.name == name)
            return traits.kind;
    return std::nullopt;
}

std::string shortWeight(ProfileKind kind, std::uint64_t weight) {
    return traitsOf(kind).weighsAllocations ? formatBytes(weight) : formatShortCount(weight);
}

Stage stageFor(const Profile& profile, ProfileKind kind) {
    switch (kind) {
    case ProfileKind::Sample:
    case ProfileKind::Probe:
    case ProfileKind::Cs:
        return profile.sample && profile.sample->isProbeBased ? Stage::Probes : Stage::Lines;
    case ProfileKind::Instr:
        return profile.instr && profile.instr->isFrontEnd ? Stage::FrontEnd : Stage::Instr;
    case ProfileKind::CsInstr:
    case ProfileKind::MemProf:
        return traitsOf(kind).stage;
    }
    llvm_unreachable("unknown kind");
}

bool hasHashes(const Profile& profile, ProfileKind kind) {
    return traitsOf(kind).countsBlocks || stageFor(profile, kind) == Stage::Probes;
}

} // namespace pgolens
