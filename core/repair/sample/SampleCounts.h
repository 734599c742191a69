#pragma once

#include "core/match/sample/FlatProfile.h"
#include "core/match/sample/SampleCode.h"

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

namespace pgolens {

using BlockSamples = std::vector<std::optional<std::uint64_t>>;

/// The counts of a function's locations, in one instance or in all of them together.
class SampleCounts {
public:
    SampleCounts() = default;
    SampleCounts(const SampleRecord& record, const SampleProfile& profile);
    explicit SampleCounts(const FlatFunction& function, double scale = 1);

    /// Notes that what is called at a location was entered this often.
    void addEntries(SampleLocation location, std::uint64_t entries);

    /// The samples of the function's own code.
    std::optional<std::uint64_t> ownAt(SampleLocation location) const;
    /// A line that only calls an inlinee ran as often as that was entered.
    std::optional<std::uint64_t> executionsAt(SampleLocation location) const;
    /// By `BlockId`: its heaviest location's executions; none for a block without a known location.
    BlockSamples ofBlocks(const Function& function, llvm::ArrayRef<Place> places) const;

private:
    std::map<SampleLocation, std::uint64_t> own_;
    std::map<SampleLocation, std::uint64_t> inlined_;
};

/// Over all instances of a function, with 0 for what is unknown.
std::vector<std::uint64_t> samplesByBlock(const Function& function, const FlatFunction& samples,
                                          const SampleProfile& profile);

} // namespace pgolens
