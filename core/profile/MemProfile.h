#pragma once

#include "core/support/Name.h"

#include <array>
#include <cstdint>
#include <map>
#include <vector>

namespace pgolens {

struct MemFrame {
    Guid function = 0;
    std::uint32_t lineOffset = 0;
    std::uint32_t column = 0;
    bool isInlined = false;
    auto operator<=>(const MemFrame&) const = default;
};

/// Leaf first.
using MemStack = std::vector<MemFrame>;

/// The fields of a MemProf allocation record, in the order of LLVM's schema. Lifetimes are in milliseconds.
enum class MemField : std::uint8_t {
    AllocCount,
    TotalAccessCount,
    MinAccessCount,
    MaxAccessCount,
    TotalSize,
    MinSize,
    MaxSize,
    AllocTimestamp,
    DeallocTimestamp,
    TotalLifetime,
    MinLifetime,
    MaxLifetime,
    AllocCpuId,
    DeallocCpuId,
    NumMigratedCpu,
    NumLifetimeOverlaps,
    NumSameAllocCpu,
    NumSameDeallocCpu,
    DataTypeId,
    TotalAccessDensity,
    MinAccessDensity,
    MaxAccessDensity,
    TotalLifetimeAccessDensity,
    MinLifetimeAccessDensity,
    MaxLifetimeAccessDensity,
    AccessHistogramSize,
    AccessHistogram,
};
inline constexpr std::size_t memFieldCount = 27;

struct AllocationInfo {
    std::array<std::uint64_t, memFieldCount> fields = {};

    std::uint64_t operator[](MemField field) const { return fields[static_cast<std::size_t>(field)]; }
    std::uint64_t& operator[](MemField field) { return fields[static_cast<std::size_t>(field)]; }
    auto operator<=>(const AllocationInfo&) const = default;
};

struct Allocation {
    MemStack stack;
    AllocationInfo info;
    bool operator==(const Allocation&) const = default;
};

struct MemCallSite {
    MemStack stack;
    std::vector<Guid> callees;
    bool operator==(const MemCallSite&) const = default;
};

/// An allocation is listed under its leaf function, and again under each function that the leaf was inlined
/// into.
struct MemRecord {
    Guid function = 0;
    std::vector<Allocation> allocations;
    std::vector<MemCallSite> callSites;
    bool operator==(const MemRecord&) const = default;
};

/// A record's allocations, without the repeats that a function has for each time it was inlined into itself.
std::vector<const Allocation*> distinctAllocations(const MemRecord& record);

/// Sampled accesses to one piece of static data. pgolens only carries these along.
struct DataAccess {
    /// Empty for a string literal, which is known by `literalHash`.
    Name symbol;
    std::uint64_t literalHash = 0;
    std::uint64_t count = 0;
    /// Files and lines.
    std::vector<std::pair<Name, std::uint32_t>> locations;
    bool operator==(const DataAccess&) const = default;
};

struct MemProfile {
    /// Sorted by function.
    std::vector<MemRecord> records;
    /// A bit for each `MemField` that the file holds.
    std::uint32_t schema = 0;
    /// The names that the profile or its binary supplies.
    std::map<Guid, Name> names;

    std::vector<DataAccess> dataAccesses;
    /// Static data that the profiled program had, and never touched.
    std::vector<Name> coldSymbols;
    std::vector<std::uint64_t> coldLiteralHashes;

    bool operator==(const MemProfile&) const = default;
};

inline std::uint32_t schemaBit(MemField field) {
    return 1U << static_cast<unsigned>(field);
}

} // namespace pgolens
