#pragma once

#include "core/support/Name.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

namespace pgolens {

/// In LLVM's numbering.
enum class ValueKind : std::uint8_t { IndirectCall, MemOpSize, VTable };
inline constexpr std::size_t valueKindCount = 3;

struct ValueCount {
    /// The GUID of a target's or a vtable's key, or a size.
    std::uint64_t value = 0;
    std::uint64_t count = 0;
    bool operator==(const ValueCount&) const = default;
};

/// Heaviest first, in the order that LLVM's reader gives.
using ValueSite = std::vector<ValueCount>;

struct InstrRecord {
    Name key;
    std::uint64_t hash = 0;
    std::vector<std::uint64_t> counters;
    /// Indexed by `ValueKind`.
    std::array<std::vector<ValueSite>, valueKindCount> valueSites;
    /// MC/DC bits of front-end profiles.
    std::vector<std::uint8_t> bitmap;
    bool operator==(const InstrRecord&) const = default;
};

/// Whether a first counter only marks its function as hot or warm.
inline bool isHotnessMark(std::uint64_t firstCounter) {
    return firstCounter >= ~std::uint64_t(1);
}

/// The saturating sum of a record's counters; 0 if they are only a mark.
std::uint64_t weightOfCounters(llvm::ArrayRef<std::uint64_t> counters);

/// What can be told of a record without decoding it.
struct InstrHeadline {
    /// Valid while the table lives.
    llvm::StringRef key;
    std::uint64_t hash = 0;
    /// The saturating sum of its counters; 0 if they are only a "hot" or "warm" mark.
    std::uint64_t weight = 0;
};

/// The records of one layer of an instrumentation profile. A large one is a view over a mapped file.
/// Safe to read from several threads.
class InstrRecords {
public:
    virtual ~InstrRecords() = default;
    virtual std::size_t size() const = 0;
    virtual InstrHeadline headline(std::size_t index) const = 0;
    virtual InstrRecord record(std::size_t index) const = 0;
    /// The indices of the records with this key: one for each hash.
    virtual llvm::SmallVector<std::size_t, 1> find(llvm::StringRef key) const = 0;
};

/// A table held in memory, in the order given.
std::shared_ptr<const InstrRecords> makeInstrRecords(std::vector<InstrRecord> records);

/// The records of whose indices `keeps` approves.
std::shared_ptr<const InstrRecords> filterRecords(const InstrRecords& records,
                                                  llvm::function_ref<bool(std::size_t)> keeps);

std::optional<std::size_t> findRecord(const InstrRecords& records, llvm::StringRef key, std::uint64_t hash);

/// Whether two records have as many counters, and as many value sites of each kind.
bool haveSameShape(const InstrRecord& one, const InstrRecord& other);

struct HeaviestRecords {
    /// Heaviest first; equal weights by key, then by hash.
    std::vector<std::size_t> indices;
    /// The saturating sum over all records.
    std::uint64_t totalWeight = 0;
};

/// The `count` heaviest records, found in one pass that decodes none.
HeaviestRecords heaviestRecords(const InstrRecords& records, std::size_t count);

struct TemporalTrace {
    std::uint64_t weight = 1;
    std::vector<Guid> functions;
    bool operator==(const TemporalTrace&) const = default;
};

struct InstrProfile {
    /// Made by `-fprofile-instr-generate`: its counters belong to the syntax tree, not to IR.
    bool isFrontEnd = false;
    /// It is a front-end profile from an index of a version in which hashes have all 64 bits.
    bool hasLongHashes = false;
    bool entryFirst = false;
    bool loopEntries = false;
    /// Counters say only whether code ran.
    bool isCoverage = false;
    /// With `isCoverage`: there is one counter for each function.
    bool entryOnly = false;

    /// Never null; either may be empty.
    std::shared_ptr<const InstrRecords> records = makeInstrRecords({});
    /// The layer of `-fcs-profile-generate`, which describes IR after inlining.
    std::shared_ptr<const InstrRecords> csRecords = makeInstrRecords({});

    std::vector<Name> vtableNames;
    /// Keys of value targets that have no record. The text format names each target, and loses one it cannot.
    std::vector<Name> knownNames;
    std::vector<std::vector<std::uint8_t>> binaryIds;
    std::vector<TemporalTrace> temporalTraces;
    std::uint64_t temporalStreamSize = 0;
};

} // namespace pgolens
