#pragma once

#include "core/support/Name.h"

#include <cstdint>
#include <vector>

namespace pgolens {

/// A function as a sample profile names it. With MD5 names only the GUID is known.
struct Symbol {
    Name name;
    Guid guid = 0;

    static Symbol of(Name name) { return {name, name.guid()}; }
    bool operator==(const Symbol& other) const { return guid == other.guid; }
};

/// A line offset with its discriminator, or a probe id with 0.
struct SampleLocation {
    std::uint32_t offset = 0;
    std::uint32_t discriminator = 0;
    auto operator<=>(const SampleLocation&) const = default;
};

struct SymbolCount {
    Symbol symbol;
    std::uint64_t count = 0;
    bool operator==(const SymbolCount&) const = default;
};

struct BodySample {
    SampleLocation location;
    std::uint64_t count = 0;
    /// Heaviest first.
    std::vector<SymbolCount> targets;
    bool operator==(const BodySample&) const = default;
};

struct VTableSample {
    SampleLocation location;
    std::vector<SymbolCount> vtables;
    bool operator==(const VTableSample&) const = default;
};

struct ContextFrame {
    Symbol function;
    SampleLocation callSite;
    bool operator==(const ContextFrame&) const = default;
};

/// The samples of one instance of a function: out of line, in one calling context, or inlined.
struct SampleRecord {
    Symbol function;
    /// The context of a top-level record in a context-sensitive profile, outermost caller first.
    std::vector<ContextFrame> callers;
    /// Where an inlinee sits in its parent.
    SampleLocation callSite;
    /// Includes the inlinees. Tools weigh lines by code size here, so it need not be the sum of the counts.
    std::uint64_t total = 0;
    std::uint64_t head = 0;
    /// Probe-based profiles only.
    std::uint64_t checksum = 0;
    /// LLVM's `ContextAttributeMask`.
    std::uint32_t attributes = 0;
    /// Sorted by location.
    std::vector<BodySample> body;
    /// Sorted by call site.
    std::vector<SampleRecord> inlinees;
    std::vector<VTableSample> vtables;
    bool operator==(const SampleRecord&) const = default;
};

struct SampleProfile {
    bool isProbeBased = false;
    /// Top-level records have `callers`.
    bool isContextSensitive = false;
    bool isPreInlined = false;
    bool isFlowSensitive = false;
    bool isPartial = false;
    bool hasMd5Names = false;
    /// The loader then keeps `.__uniq.` suffixes.
    bool hasUniqueSuffixes = false;
    /// Extended binary: the loader reads only the records of its module's functions.
    bool loadsOnDemand = false;
    /// Binary formats have a table of all names, which the loader consults.
    bool hasNameTable = false;

    /// As read, sorted by function and then by context. Flow-sensitive discriminators keep all their bits.
    std::vector<SampleRecord> records;
    /// The functions of the profiled binary, if the profile lists them.
    std::vector<Name> symbolList;

    bool operator==(const SampleProfile&) const = default;
};

} // namespace pgolens
