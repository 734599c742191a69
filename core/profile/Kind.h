#pragma once

#include "core/program/Stage.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <optional>
#include <string>

namespace pgolens {

struct Profile;

/// What a layer of a profile file is. Code does not compare kinds: it asks `traitsOf`, or uses a `switch`.
enum class ProfileKind : std::uint8_t {
    /// IR-level or front-end instrumentation.
    Instr,
    /// The CS layer of an instrumentation profile, from `-fcs-profile-generate`.
    CsInstr,
    /// Line-based samples without contexts.
    Sample,
    /// Probe-based samples without contexts.
    Probe,
    /// Context-sensitive samples, by probes or by lines: flat with `callers`, or nested by the pre-inliner.
    Cs,
    MemProf,
};

/// What the records of a kind hold. It chooses the member of `Profile`, the matcher, the recoverer and the
/// writer, each by a `switch`.
enum class RecordType : std::uint8_t { Counters, Samples, Allocations };

/// All that sets one kind apart from the others.
struct KindTraits {
    ProfileKind kind;
    RecordType records;
    /// For `--kind`, JSON and project files.
    llvm::StringRef name;
    /// For people, as in "an" "instrumentation profile".
    llvm::StringRef article;
    llvm::StringRef description;
    /// What weight measures, in the plural, and what the count of a call measures, in the singular.
    llvm::StringRef weightUnit;
    llvm::StringRef callUnit;
    /// Of a binary file, without the dot.
    llvm::StringRef extension;

    /// Where the compiler loads it, unless the profile's header says otherwise; see `stageFor`.
    Stage stage = Stage::Instr;
    /// The layer of the same file that the compiler has applied by then, and that so shapes the code.
    std::optional<ProfileKind> earlierLayer;

    /// Each record has exact counts for all blocks of one function, inlined code included. It is found by the
    /// function's key, and fits wholly or not at all.
    bool countsBlocks = false;
    /// Counts are statistical: only their ratios mean something, and code without any may have run.
    bool isSampled = false;
    /// Weight is bytes, and lies in allocation contexts. There are no counts of branches or calls.
    bool weighsAllocations = false;
    /// Records are placed by line offsets or probes, through debug information. They fit site by site, and
    /// the compiler can salvage them.
    bool usesLocations = false;
    /// Records say through which calls they were reached.
    bool hasContexts = false;
    /// The compiler applies `-fprofile-remapping-file` to it.
    bool takesRemapping = false;
};

llvm::ArrayRef<KindTraits> allKinds();
const KindTraits& traitsOf(ProfileKind kind);
std::optional<ProfileKind> parseKind(llvm::StringRef name);

inline llvm::StringRef kindName(ProfileKind kind) {
    return traitsOf(kind).name;
}
inline llvm::StringRef describeKind(ProfileKind kind) {
    return traitsOf(kind).description;
}
inline llvm::StringRef weightUnit(ProfileKind kind) {
    return traitsOf(kind).weightUnit;
}
inline bool isSampleKind(ProfileKind kind) {
    return traitsOf(kind).isSampled;
}

/// "1.23M", or "1.17 MiB" where weight is bytes.
std::string shortWeight(ProfileKind kind, std::uint64_t weight);

/// The stage at which this layer of this profile is loaded.
Stage stageFor(const Profile& profile, ProfileKind kind);

/// Whether the compiler checks the layer's records against a hash of each function's control flow.
bool hasHashes(const Profile& profile, ProfileKind kind);

} // namespace pgolens
