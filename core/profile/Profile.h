#pragma once

#include "core/profile/InstrProfile.h"
#include "core/profile/MemProfile.h"
#include "core/profile/SampleProfile.h"

#include <memory>
#include <optional>
#include <string>

namespace pgolens {

/// A layer of a profile file that is matched and shown by itself.
enum class ProfileKind : std::uint8_t {
    Instr,
    /// The CS layer of an instrumentation profile. It can be browsed, but not matched.
    CsInstr,
    /// Line-based samples without contexts.
    Sample,
    /// Probe-based samples without contexts.
    Probe,
    /// Context-sensitive samples, by probes or by lines: flat with `callers`, or nested by the pre-inliner.
    Cs,
    MemProf,
};

/// "instr", "cs-instr", "sample", "probe", "cs" or "memprof".
llvm::StringRef kindName(ProfileKind kind);
std::optional<ProfileKind> parseKind(llvm::StringRef name);
/// "instrumentation profile", "line-based sample profile" and so on.
llvm::StringRef describeKind(ProfileKind kind);
/// What weight measures: "counts", "samples" or "bytes".
llvm::StringRef weightUnit(ProfileKind kind);

inline bool isSampleKind(ProfileKind kind) {
    return kind == ProfileKind::Sample || kind == ProfileKind::Probe || kind == ProfileKind::Cs;
}

/// The content of one profile file. Layers that it lacks are null.
struct Profile {
    /// As the user gave it; empty for a profile made in memory.
    std::string path;
    /// For people: "indexed instrumentation, version 13".
    std::string format;

    std::shared_ptr<const InstrProfile> instr;
    std::shared_ptr<const SampleProfile> sample;
    std::shared_ptr<const MemProfile> memory;

    /// Its layers that hold records, the main one first; if none does, the kind of the file.
    std::vector<ProfileKind> kinds() const;
};

/// The records of `Instr` or `CsInstr`; none if the profile has no instrumentation.
const InstrRecords& recordsOf(const Profile& profile, ProfileKind kind);

/// Identifies a layer's records, whatever format they were stored in.
std::string digestOf(const Profile& profile, ProfileKind kind);

/// The least count that LLVM's profile summary takes for hot.
std::uint64_t hotThreshold(const Profile& profile, ProfileKind kind);
/// The same at another cut-off: the least count among those that make up `cutoff` millionths of the total.
std::uint64_t countAtCutoff(const Profile& profile, ProfileKind kind, std::uint32_t cutoff);

/// "an instrumentation profile and a MemProf profile"
std::string describeContent(const Profile& profile);

} // namespace pgolens
