#pragma once

#include "core/profile/SampleSum.h"

#include <map>

namespace pgolens {

/// Adds up records of the same function and context, as `llvm-profdata merge --sample` does.
class SampleMerger {
public:
    /// Returns how many instances were left out, since an earlier one has another checksum.
    std::size_t add(const SampleProfile& profile, std::uint64_t weight);
    bool isEmpty() const { return records_.empty(); }
    SampleProfile finish();

private:
    /// All but the records.
    SampleProfile sum_;
    std::map<ContextKey, SampleRecord> records_;
};

} // namespace pgolens
