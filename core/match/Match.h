#pragma once

#include "core/match/State.h"
#include "core/profile/Profile.h"
#include "core/profile/Remapping.h"
#include "core/program/Program.h"
#include "core/support/Format.h"
#include "core/support/Job.h"

#include <optional>

namespace pgolens {

/// An index into `Match::functions`.
using FunctionId = Id<struct FunctionMatch>;
/// An index into `Match::allocations`.
using AllocationId = Id<struct AllocationMatch>;

/// A place in the source. What neither the code nor the profile can supply stays empty or 0.
struct Position {
    /// As in `Scope::file`.
    Name file;
    std::uint32_t line = 0;
    /// A probe's id where the profile is probe-based.
    std::uint32_t lineOffset = 0;
    std::uint32_t column = 0;
    std::uint32_t discriminator = 0;
};

struct Target {
    /// Empty for a size, and where the value names nothing that is known.
    Name name;
    /// A GUID or a size bucket.
    std::uint64_t value = 0;
    std::uint64_t count = 0;
};

enum class SiteRole : std::uint8_t { Call, IndirectCall, MemOp, VTable, Allocation };
enum class AllocationHint : std::uint8_t { None, NotCold, Cold, Hot, Ambiguous };

/// A site of the code, of the profile, or of both.
struct SiteMatch {
    SiteRole role = SiteRole::Call;
    State state = State::Unprofiled;
    /// The compiler's default salvage moves it into place (`Matched`).
    bool salvaged = false;
    /// `-salvage-stale-profile` or `-memprof-salvage-stale-profile`, which is off, would.
    bool salvageable = false;
    /// The profiled binary had the call inlined.
    bool inlined = false;
    /// The targets' counts were not measured: MemProf's callee GUIDs count 1 each.
    bool synthetic = false;
    AllocationHint hint = AllocationHint::None;
    /// In `FunctionMatch::code`; none for a site that only the profile has.
    SiteId site;
    Position position;
    /// In words. Interned, since most sites share a few causes.
    Name cause;
    /// How often it ran: a block's count, samples, or allocations.
    std::uint64_t count = 0;
    /// The weight that flows through it, inlinees included. Sites do not add up to their function.
    std::uint64_t weight = 0;
    /// Heaviest first, all of them. A direct call has its callee.
    std::vector<Target> targets;
};

/// The samples at one location of a function, over all its instances.
struct LineMatch {
    /// Where they land in today's code. `line` is 0 if that is nowhere.
    Position position;
    /// The location as the profile has it.
    SampleLocation recorded;
    State state = State::Matched;
    std::uint64_t count = 0;
    /// Why the loader does not read them, as in "at lines that hold no code"; empty if it does. They are
    /// `Matched` all the same if no build of this source has a place for them, as for those in a prologue.
    Name cause;
};

/// The samples of all lines that have one cause.
struct UnreadSamples {
    Name cause;
    State state = State::Matched;
    std::uint64_t count = 0;
};

/// Why a function is not simply matched, for programs. `FunctionMatch::cause` says it in words.
enum class Mismatch : std::uint8_t {
    None,
    NoFunction,
    NoRecord,
    Hash,
    CounterCount,
    ValueSiteCount,
    Locations,
    NoDebugInfo
};

/// What the code still shows of a function that it does not define.
enum class Absence : std::uint8_t {
    /// Nothing, or the function is defined.
    None,
    /// Every use is inlined before the profile is loaded.
    OnlyInlined,
    /// It is declared, or it is local to a file that is none of the units: its definition was not given.
    NotGiven,
};

/// The weight of a repaired profile, by where its counts come from.
struct RepairedWeight {
    /// Counted by a run, if perhaps at another place or under another name.
    std::uint64_t measured = 0;
    /// Worked out for code that no run has counted.
    std::uint64_t estimated = 0;

    std::uint64_t total() const { return llvm::SaturatingAdd(measured, estimated); }
    double estimatedShare() const { return shareOf(estimated, total()); }
    RepairedWeight& operator+=(const RepairedWeight& other) {
        measured = llvm::SaturatingAdd(measured, other.measured);
        estimated = llvm::SaturatingAdd(estimated, other.estimated);
        return *this;
    }
    bool operator==(const RepairedWeight&) const = default;
};

/// One function of the profile, of the code, or of both. An instrumentation profile has one for each record;
/// the other kinds have one for each function, which holds the weight of its own body in all its instances.
struct FunctionMatch {
    /// The name in the profile (for instrumentation the key), else in the code. Empty if only a GUID is
    /// known.
    Name name;
    Guid guid = 0;
    /// The definition that it was held against: of several copies, the one that fits best. None for an
    /// orphan, and for a function that today's code has only inlined.
    FunctionRef code;
    /// Where the function starts.
    Position position;
    /// The index of its instrumentation record.
    std::optional<std::size_t> record;

    State state = State::Unprofiled;
    Mismatch mismatch = Mismatch::None;
    Absence absence = Absence::None;
    bool salvaged = false;
    Name cause;
    Weights weights;

    std::uint64_t entryCount = 0;
    /// By `BlockId` and `EdgeId` of `code`, and true counts by select. Empty where they are unknown.
    std::vector<std::uint64_t> blockCounts;
    std::vector<std::uint64_t> edgeCounts;
    std::vector<std::uint64_t> selectCounts;
    std::vector<SiteMatch> sites;
    /// Sample kinds only.
    std::vector<LineMatch> lines;

    // The rest is filled in by core/repair.

    /// Its weight in the repaired profile.
    RepairedWeight repair;
    /// Which of `blockCounts` and `edgeCounts` are estimates. Empty if none is.
    std::vector<bool> estimatedBlocks;
    std::vector<bool> estimatedEdges;
    /// Sample kinds: what the repair adds for code that training did not measure. They are not among `lines`.
    std::vector<LineMatch> estimatedLines;
};

struct FrameMatch {
    /// Empty if only the GUID is known.
    Name name;
    Guid guid = 0;
    Position position;
    bool isInlined = false;
    State state = State::Unknown;
};

/// One allocation context, counted once however many records list it.
struct AllocationMatch {
    /// LLVM's full context id.
    std::uint64_t id = 0;
    /// Leaf first.
    std::vector<FrameMatch> frames;
    AllocationInfo info;
    /// The context's own class under the thresholds in force.
    AllocationHint hint = AllocationHint::NotCold;
    State state = State::Unknown;
    Name cause;
    /// The index of the first frame that the code lacks.
    std::optional<std::uint32_t> failingFrame;
    /// It is `Stale` only because its allocator, such as `malloc`, takes no hints. Nothing has drifted.
    bool takesNoHint = false;
    /// The function that holds its weight, and the index of its allocation among that function's `sites`.
    FunctionId function;
    std::optional<std::uint32_t> site;
};

struct MatchOptions {
    /// The least mean lifetime of a cold context, in seconds.
    double coldLifetime = 200;
    /// The access density below which a context is cold.
    double coldDensity = 0.05;
    /// The access density above which a context is hot. Without it none is, as in LLVM.
    std::optional<double> hotDensity;
    /// In percent, as for `-fdiagnostics-misexpect-tolerance`.
    unsigned misexpectTolerance = 0;
    std::shared_ptr<const Remapping> remapping;
    /// An instrumentation profile by itself then lists only this many records, the heaviest.
    /// `Match::weights` still covers them all.
    std::optional<std::size_t> heaviest;
    /// Without it, a match of samples leaves out the functions that have none.
    bool listsUnprofiled = true;
    /// For a caller that needs only states and weights. A match of counters then has no counts of blocks and
    /// no sites, and decodes no function's body. One of samples decodes only the functions that have some,
    /// and lists only their sampled calls.
    bool isBrief = false;
    /// Why the layer is not held against the code that was given; empty if it is, or if none was.
    std::string whyUnchecked;
};

/// What LLVM's own salvage of stale sample and MemProf profiles does to the weight.
struct SalvageEffect {
    /// Matched only because salvage is on.
    std::uint64_t saved = 0;
    /// Lost, but matched if salvage were turned on.
    std::uint64_t wouldSave = 0;
    /// Matched, but lost if salvage were turned on.
    std::uint64_t wouldLose = 0;

    /// Counts weight by whether the compiler uses it under the given options, with salvage off, and with it
    /// on.
    void add(std::uint64_t weight, bool asGiven, bool withoutSalvage, bool withSalvage);
};

/// One layer of a profile, held against code.
struct Match {
    ProfileKind kind = ProfileKind::Instr;
    std::shared_ptr<const Profile> profile;
    /// Null for a profile by itself; all its weight is then `Unknown`.
    std::shared_ptr<const Program> program;
    MatchOptions options;

    /// The sums over `functions`.
    Weights weights;
    RepairedWeight repair;
    /// Shared, so that a re-match copies only what changes. The order is the same on every run.
    std::vector<std::shared_ptr<const FunctionMatch>> functions;
    /// MemProf only.
    std::vector<AllocationMatch> allocations;
    /// Sample kinds with code: what `opt -persist-profile-staleness` stores, summed over the units.
    std::vector<std::pair<std::string, std::uint64_t>> llvmStats;
    SalvageEffect salvage;
    /// Sample kinds with code: heaviest first, before any repair.
    std::vector<UnreadSamples> unreadSamples;

    const KindTraits& traits() const { return traitsOf(kind); }
    bool hasHashes() const { return pgolens::hasHashes(*profile, kind); }

    const FunctionMatch& operator[](FunctionId id) const { return *functions[id.index()]; }
    const AllocationMatch& operator[](AllocationId id) const { return allocations[id.index()]; }
};

/// Why the layer can only be browsed, in words; empty if it can be held against code.
llvm::StringRef whyNotMatchable(const Profile& profile, ProfileKind kind);
/// The same, or why the code that was given does not serve for it.
llvm::StringRef whyNotMatchable(const Match& match);

/// What the compiler makes of the layer. No weight is `Recovered` or `Suspect` yet; core/repair adds those.
/// `program` may be null. If `job` is cancelled the result is incomplete.
Match matchProfile(std::shared_ptr<const Profile> profile, ProfileKind kind,
                   std::shared_ptr<const Program> program, const MatchOptions& options, Job& job);

/// Finds a match's functions by the GUID of any of their names: in the profile, as a symbol, or as a key.
class FunctionIndex {
public:
    explicit FunctionIndex(const Match& match);
    /// The heaviest function of that name; none if there is none.
    FunctionId find(Guid guid) const;

private:
    std::unordered_map<Guid, FunctionId> functions_;
};

/// The name to show: the mangled name, or "GUID 123" where none is known.
std::string labelOf(Name name, Guid guid);

} // namespace pgolens
