#pragma once

#include "core/profile/MemProfile.h"

namespace pgolens {

/// Combines equal allocation contexts field by field, and unites the callees of equal call sites.
/// A weight counts as that many runs. The result does not depend on the order of the profiles.
class MemProfMerger {
public:
    void add(const MemProfile& profile, std::uint64_t weight);
    MemProfile finish();

private:
    struct Context {
        AllocationInfo info;
        /// A bit for each `MemField` that one of its inputs measured.
        std::uint32_t measured = 0;
    };
    struct Record {
        std::map<MemStack, Context> allocations;
        std::map<MemStack, std::vector<Guid>> callees;
    };

    /// All but the records and the data accesses.
    MemProfile sum_;
    std::map<Guid, Record> records_;
    std::map<std::pair<Name, std::uint64_t>, DataAccess> dataAccesses_;
};

} // namespace pgolens
