#pragma once

#include "core/profile/SampleProfile.h"
#include "core/support/GuidMap.h"

#include <llvm/ADT/ArrayRef.h>

namespace pgolens {

/// A function that is reached from a line.
struct FlatTarget {
    Symbol symbol;
    /// Calls, and entries to inlined instances.
    std::uint64_t count = 0;
    /// Entries to the contexts that lead through the line. Tools count these as calls too.
    std::uint64_t contextCount = 0;
    bool isCalled = false;
    bool isInlined = false;

    std::uint64_t entries() const { return std::max(count, contextCount); }
};

struct FlatLine {
    SampleLocation location;
    /// The samples of the function's own body.
    std::uint64_t count = 0;
    /// The entries to the instances that are inlined here, and all their samples.
    std::uint64_t inlinedEntries = 0;
    std::uint64_t inlinedWeight = 0;
    /// Heaviest first.
    std::vector<FlatTarget> targets;
};

/// All instances of one function added up: out of line, inlined, and in every context.
struct FlatFunction {
    Symbol symbol;
    /// False for a function that only other functions' contexts name.
    bool hasRecord = false;
    std::uint64_t checksum = 0;
    std::uint64_t entries = 0;
    /// The sum of the lines' counts.
    std::uint64_t weight = 0;
    /// Sorted by location.
    std::vector<FlatLine> lines;
    std::vector<VTableSample> vtables;

    /// Null if there is none.
    const FlatLine* lineAt(SampleLocation location) const;
};

class FlatProfile {
public:
    explicit FlatProfile(const SampleProfile& profile);
    /// Of some of the profile's records.
    FlatProfile(const SampleProfile& profile, llvm::ArrayRef<const SampleRecord*> records);

    /// In the order in which the profile first names them.
    llvm::ArrayRef<FlatFunction> functions() const { return functions_; }
    /// Null if there is none.
    const FlatFunction* find(Guid guid) const;

private:
    std::size_t indexOf(Symbol symbol);
    /// Returns the weight of the record and its inlinees.
    std::uint64_t add(const SampleProfile& profile, const SampleRecord& record);
    void addContext(const SampleProfile& profile, const SampleRecord& record);

    std::vector<FlatFunction> functions_;
    GuidMap<std::uint32_t> indices_;
};

/// A recorded location as the IR's loader reads it: without the discriminator bits of machine passes.
SampleLocation loadedLocation(SampleLocation recorded, const SampleProfile& profile);

/// Whether the line comes before its function's first, as line 0 does.
inline bool isNegative(SampleLocation location) {
    return (location.offset & 0x8000) != 0;
}

/// How often an instance was entered: its head count, else the samples of its first line.
std::uint64_t entriesOf(const SampleRecord& record);

} // namespace pgolens
