#pragma once

#include "core/profile/InstrProfile.h"

#include <llvm/ADT/DenseMap.h>

namespace pgolens {

/// Adds up records of the same key and hash, as `llvm-profdata merge` does.
class InstrMerger {
public:
    /// Returns how many records could not be added in full, since an earlier one has another shape.
    std::size_t add(const InstrProfile& profile, std::uint64_t weight);
    InstrProfile finish();

private:
    struct Layer {
        std::vector<InstrRecord> records;
        llvm::DenseMap<std::pair<Name, std::uint64_t>, std::size_t> indices;

        std::size_t add(const InstrRecords& addends, std::uint64_t weight);
    };

    /// All but the records.
    InstrProfile sum_;
    Layer plain_;
    Layer contextSensitive_;
};

} // namespace pgolens
