#include "core/repair/sample/SampleCounts.h"

#include "core/infer/Flow.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>

namespace pgolens {
namespace {

std::optional<std::uint64_t> find(const std::map<SampleLocation, std::uint64_t>& counts,
                                  SampleLocation location) {
    const auto found = counts.find(location);
    return found == counts.end() ? std::nullopt : std::optional(found->second);
}

} // namespace

SampleCounts::SampleCounts(const SampleRecord& record, const SampleProfile& profile) {
    for (const BodySample& sample : record.body) {
        std::uint64_t& count = own_[loadedLocation(sample.location, profile)];
        count = llvm::SaturatingAdd(count, sample.count);
    }
    for (const SampleRecord& inlinee : record.inlinees)
        addEntries(loadedLocation(inlinee.callSite, profile), entriesOf(inlinee));
}

SampleCounts::SampleCounts(const FlatFunction& function, double scale) {
    for (const FlatLine& line : function.lines)
        own_[line.location] = toCount(scale * static_cast<double>(std::max(line.count, line.inlinedEntries)));
}

void SampleCounts::addEntries(SampleLocation location, std::uint64_t entries) {
    inlined_[location] = llvm::SaturatingAdd(inlined_[location], entries);
}

std::optional<std::uint64_t> SampleCounts::ownAt(SampleLocation location) const {
    return find(own_, location);
}

std::optional<std::uint64_t> SampleCounts::executionsAt(SampleLocation location) const {
    return std::max(find(own_, location), find(inlined_, location));
}

BlockSamples SampleCounts::ofBlocks(const Function& function, llvm::ArrayRef<Place> places) const {
    BlockSamples counts(function.blocks.size());
    for (const Place& place : places)
        if (place.block && place.kind != Place::Kind::Unsampled)
            counts[place.block.index()] = std::max(counts[place.block.index()], executionsAt(place.location));
    return counts;
}

std::vector<std::uint64_t> samplesByBlock(const Function& function, const FlatFunction& samples,
                                          const SampleProfile& profile) {
    std::vector<std::uint64_t> counts;
    for (const std::optional<std::uint64_t>& count :
         SampleCounts(samples).ofBlocks(function, placesOf(function, profile)))
        counts.push_back(count.value_or(0));
    return counts;
}

} // namespace pgolens
