#pragma once

#include "core/support/Id.h"
#include "core/support/Name.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallVector.h>

#include <array>
#include <cstdint>
#include <vector>

namespace pgolens {

using ScopeId = Id<struct Scope>;
using LocationId = Id<struct Location>;
using BlockId = Id<struct Block>;
using EdgeId = Id<struct Edge>;
using SiteId = Id<struct Site>;
using SelectId = Id<struct Select>;

/// A source-level function that has code in an IR function: that function itself, or one inlined into it.
struct Scope {
    /// The subprogram's linkage name, else its name.
    Name function;
    /// The file that the code is in, as debug information has it: relative to `Unit::directory`, or absolute.
    Name file;
    /// The subprogram's line, from which profiles count line offsets.
    std::uint32_t line = 0;
    /// A hash of its tokens, from that line to its closing brace. 0 where the source was not to be had.
    std::uint32_t textHash = 0;

    bool operator==(const Scope&) const = default;
};

/// One frame of an inline stack. A function holds each distinct one once, callers first.
struct Location {
    ScopeId scope;
    LocationId inlinedAt;
    std::uint32_t line = 0;
    std::uint32_t column = 0;
    /// The whole discriminator, as encoded in the IR.
    std::uint32_t discriminator = 0;
    /// What line-based sample profiles use, unless they are flow-sensitive.
    std::uint32_t baseDiscriminator = 0;
    /// At the probe stage, the id of the call probe that the discriminator encodes; else 0.
    std::uint32_t probe = 0;
    /// A hash of the tokens of the statement here, and of which of them this is. Moving or reformatting the
    /// statement keeps it. 0 where the source was not to be had.
    std::uint32_t statementHash = 0;
    /// The same for the few tokens around this one, which an edit elsewhere in the statement keeps.
    std::uint32_t phraseHash = 0;

    bool operator==(const Location&) const = default;
};

/// An instruction, reduced to what tells it from others. Debug, lifetime and probe intrinsics are left out.
/// The fingerprints are stored in snapshots, so they must not depend on the run or on LLVM's enum values.
struct Instruction {
    /// The operation, its predicate, its intrinsic, and the kinds and widths of its types.
    std::uint32_t shape = 0;
    /// `shape` with its constants, field offsets, string contents, the argument numbers among its operands
    /// and the shapes of the other operands. That of a branch, switch or select also takes in what its
    /// condition is computed from, some levels deep, with the names of global variables. No other name and no
    /// value number enters it. Those of two-way branches or selects on opposite comparisons differ in the
    /// lowest bit.
    std::uint32_t detail = 0;
    LocationId location;
    /// Whether the sample loader reads a count for it: all but branches, phis and intrinsics.
    bool isSampled = false;

    /// For a branch or a select: what it shares with one on the opposite condition.
    std::uint32_t test() const { return detail >> 1; }
    bool isOppositeOf(const Instruction& other) const { return (detail ^ other.detail) == 1; }
    bool operator==(const Instruction&) const = default;
};

enum class Terminator : std::uint8_t {
    Jump,
    Branch,
    Switch,
    Invoke,
    IndirectBranch,
    Return,
    Unreachable,
    Other
};

/// The half-open range of a block's items in one of its function's lists.
struct Span {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
    std::uint32_t size() const { return end - begin; }
    bool operator==(const Span&) const = default;
};

struct Block {
    /// The last one is the terminator.
    Span instructions;
    /// One for each successor slot, in order; or one to nowhere if there is no successor.
    Span edges;
    Span sites;
    Terminator terminator = Terminator::Other;
    bool isLandingPad = false;
    /// Whether the terminator's weights come from `__builtin_expect` or `[[likely]]`.
    bool hasExpectation = false;
    /// Where it has one, the place of its condition, to which `-Wmisexpect` points.
    LocationId condition;
    /// The compiler's static estimate of executions for each entry to the function.
    float frequency = 0;

    bool operator==(const Block&) const = default;
};

/// Whether the block chooses its successor by a condition or a value.
inline bool decides(const Block& block) {
    return block.terminator == Terminator::Branch || block.terminator == Terminator::Switch;
}

struct Edge {
    /// None on the edge that enters the function.
    BlockId from;
    /// None on an edge that leaves the function.
    BlockId to;
    /// The compiler's static estimate, as a share of `from`'s executions.
    float probability = 1;
    /// This slot's branch weight where the block `hasExpectation`.
    std::uint32_t expectedWeight = 0;
    /// For a switch's case, the low 64 bits of its value. Slot 0 is the default.
    std::uint64_t caseValue = 0;
    /// One more than the slot by which `to` is sure to be left after this edge; 0 if that is not known.
    std::uint32_t decidedSlot = 0;

    bool operator==(const Edge&) const = default;
};

/// For the lists that are empty at most stages. It takes a third less room in each function than
/// `std::vector`.
template <typename T>
using StageList = llvm::SmallVector<T, 0>;

/// Where instrumentation puts its counters. Those of `Function::selects` follow these.
struct CounterPlan {
    StageList<EdgeId> counted;
    /// Edges outside the spanning tree that cannot hold a counter. They count 0.
    StageList<EdgeId> uncountable;

    bool operator==(const CounterPlan&) const = default;
};

/// A select that has a counter for its true side.
struct Select {
    BlockId block;
    /// Its index in `Function::instructions`.
    std::uint32_t instruction = 0;
    /// Weights from `__builtin_expect` or `[[likely]]` for true and false; both 0 without one.
    std::array<std::uint32_t, 2> expectedWeights = {};

    bool operator==(const Select&) const = default;
};

/// The sites of a value-profiled kind are numbered in the order of `Function::sites`.
/// An instruction can be two sites: a `memcmp` is a call, and may be a memory operation too.
enum class SiteKind : std::uint8_t {
    /// Any call that is no intrinsic and no indirect call. Inline assembly has no callee.
    Call,
    IndirectCall,
    MemOp,
    /// Follows the indirect call that it feeds, and has that call's place. It is listed whether or not the
    /// unit is built with `-enable-vtable-value-profiling`.
    VTable,
};

struct Site {
    SiteKind kind = SiteKind::Call;
    /// Whether the callee is one of the `operator new` family that MemProf annotates.
    bool isAllocation = false;
    BlockId block;
    /// Its index in `Function::instructions`.
    std::uint32_t instruction = 0;
    LocationId location;
    /// The symbol that is called; for a memory intrinsic "memcpy", "memmove" or "memset".
    Name callee;
    /// The function reached through an alias or under another type. LLVM's loaders do not see it, so `callee`
    /// is then empty.
    Name hiddenCallee;

    bool operator==(const Site&) const = default;
};

/// A block's pseudo probe. Call probes are in `Location::probe`.
struct Probe {
    std::uint32_t id = 0;
    BlockId block;
    LocationId location;
    /// The share of the original block's count that this copy stands for.
    float factor = 1;

    bool operator==(const Probe&) const = default;
};

/// A place where the front end adds to one of its counters.
struct Increment {
    std::uint32_t counter = 0;
    BlockId block;
    /// Set if it counts only the true side of this one of `Function::selects`.
    SelectId select;

    bool operator==(const Increment&) const = default;
};

/// After shared clean-up code, the edge is taken once for each run of the block `source`, among others.
struct CleanupExit {
    EdgeId edge;
    BlockId source;

    bool operator==(const CleanupExit&) const = default;
};

enum class Linkage : std::uint8_t {
    External,
    Local,
    /// Weak or link-once: many units may hold a copy, as with inline functions.
    Shared,
    AvailableExternally,
};

/// Which suffixes the sample loader drops from a function's name before it looks for its profile.
enum class SuffixPolicy : std::uint8_t { All, Selected, None };

/// How a profile loader finds a function's record.
struct FunctionHead {
    Name name;
    /// Its name in instrumentation profiles: "file;name" if it is local.
    Name key;
    /// The fallback that the loader tries next ("file:name"); empty if it equals `key`.
    Name olderKey;
    Linkage linkage = Linkage::External;
    SuffixPolicy suffixPolicy = SuffixPolicy::All;
    /// Whether this stage's instrumentation or sample loader looks at it at all. MemProf takes every
    /// function.
    bool takesProfile = true;
    /// Whether the source gives it the attribute `hot`.
    bool isMarkedHot = false;
    /// Its GUID in `Unit::probeDescriptors`; 0 without probes.
    Guid probeGuid = 0;
    /// The CFG hash at the instrumentation stage, the probe checksum at the probe stage, else 0.
    std::uint64_t hash = 0;
    /// The CFG hash under `-pgo-block-coverage`, at the instrumentation stage. It is costly, and 0 unless the
    /// unit has that option or is taken as it is.
    std::uint64_t coverageHash = 0;

    bool operator==(const FunctionHead&) const = default;
};

/// What a profile loader sees of one function definition.
struct Function : FunctionHead {
    /// The first is the function's own. Empty without debug information.
    std::vector<Scope> scopes;
    std::vector<Location> locations;
    /// In layout order; the first is the entry.
    std::vector<Block> blocks;
    /// The first enters the function; the blocks' edges follow.
    std::vector<Edge> edges;
    std::vector<Instruction> instructions;
    std::vector<Site> sites;
    std::vector<Select> selects;
    std::vector<Probe> probes;
    /// One for each pair of flags in a profile's header; see `counterPlan`. Empty at the sample stages.
    std::array<CounterPlan, 4> counterPlans;
    /// Without debug information, which would tell: the functions that the replay inlined into it, sorted.
    std::vector<Name> preInlined;
    /// At the front-end stage.
    std::uint32_t frontEndCounters = 0;
    StageList<Increment> increments;
    StageList<CleanupExit> cleanupExits;

    const Scope& operator[](ScopeId id) const { return scopes[id.index()]; }
    const Location& operator[](LocationId id) const { return locations[id.index()]; }
    const Block& operator[](BlockId id) const { return blocks[id.index()]; }
    const Edge& operator[](EdgeId id) const { return edges[id.index()]; }
    const Site& operator[](SiteId id) const { return sites[id.index()]; }

    llvm::ArrayRef<Instruction> instructionsOf(const Block& block) const {
        return llvm::ArrayRef(instructions).slice(block.instructions.begin, block.instructions.size());
    }
    llvm::ArrayRef<Edge> edgesOf(const Block& block) const {
        return llvm::ArrayRef(edges).slice(block.edges.begin, block.edges.size());
    }
    llvm::ArrayRef<Site> sitesOf(const Block& block) const {
        return llvm::ArrayRef(sites).slice(block.sites.begin, block.sites.size());
    }
    const CounterPlan& counterPlan(bool entryFirst, bool loopEntries) const {
        return counterPlans[planIndex(entryFirst, loopEntries)];
    }
    static std::size_t planIndex(bool entryFirst, bool loopEntries) {
        return (entryFirst ? 1 : 0) + (loopEntries ? 2 : 0);
    }
    /// The line's distance from its subprogram's line, in the 16 bits that profiles keep.
    std::uint32_t lineOffset(const Location& location) const {
        return (location.line - (*this)[location.scope].line) & 0xffff;
    }
    /// The frames of a location, innermost first. Empty for none.
    llvm::SmallVector<const Location*, 8> inlineStack(LocationId id) const {
        llvm::SmallVector<const Location*, 8> stack;
        for (; id; id = (*this)[id].inlinedAt)
            stack.push_back(&(*this)[id]);
        return stack;
    }
    bool operator==(const Function&) const = default;
};

} // namespace pgolens
