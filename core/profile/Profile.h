#pragma once

#include "core/profile/InstrProfile.h"
#include "core/profile/Kind.h"
#include "core/profile/MemProfile.h"
#include "core/profile/SampleProfile.h"

#include <memory>
#include <optional>
#include <string>

namespace pgolens {

/// The content of one profile file. Layers that it lacks are null.
struct Profile {
    /// As the user gave it; empty for a profile made in memory.
    std::string path;
    /// For people: "indexed instrumentation, version 13".
    std::string format;
    /// The version of an indexed file; 0 for other formats.
    unsigned indexVersion = 0;

    std::shared_ptr<const InstrProfile> instr;
    std::shared_ptr<const SampleProfile> sample;
    std::shared_ptr<const MemProfile> memory;

    /// Its layers that hold records, the main one first; if none does, the kind of the file.
    std::vector<ProfileKind> kinds() const;
};

/// The records of `Instr` or `CsInstr`; none if the profile has no instrumentation.
const InstrRecords& recordsOf(const Profile& profile, ProfileKind kind);

/// `profile` with its layer of that kind taken from `source`. The others stay.
Profile withLayer(Profile profile, ProfileKind kind, const Profile& source);
/// `profile` with these records as its layer of `Instr` or `CsInstr`.
InstrProfile withRecords(InstrProfile profile, ProfileKind kind, std::shared_ptr<const InstrRecords> records);

/// Identifies a layer's records, whatever format they were stored in.
std::string digestOf(const Profile& profile, ProfileKind kind);

/// The least count that LLVM's profile summary takes for hot, and the greatest that it takes for cold.
struct CountThresholds {
    std::uint64_t hot = 0;
    std::uint64_t cold = 0;
};

/// Both go through the whole layer.
CountThresholds thresholdsOf(const Profile& profile, ProfileKind kind);
std::uint64_t hotThreshold(const Profile& profile, ProfileKind kind);

/// "an instrumentation profile and a MemProf profile"
std::string describeContent(const Profile& profile);

} // namespace pgolens
