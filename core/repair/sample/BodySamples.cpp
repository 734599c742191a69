#include "core/repair/sample/BodySamples.h"

#include "core/infer/FlowEstimate.h"

namespace pgolens {
namespace {

/// An instance's counts by location.
class Counts {
public:
    Counts(const SampleRecord& record, const SampleProfile& profile) {
        for (const BodySample& sample : record.body) {
            std::uint64_t& count = own_[loadedLocation(sample.location, profile)];
            count = llvm::SaturatingAdd(count, sample.count);
        }
        for (const SampleRecord& inlinee : record.inlinees) {
            std::uint64_t& count = inlined_[loadedLocation(inlinee.callSite, profile)];
            count = llvm::SaturatingAdd(count, entriesOf(inlinee));
        }
    }

    std::optional<std::uint64_t> ownAt(SampleLocation location) const { return find(own_, location); }
    /// A line that only calls an inlinee ran as often as that was entered.
    std::optional<std::uint64_t> executionsAt(SampleLocation location) const {
        return std::max(find(own_, location), find(inlined_, location));
    }

private:
    using Map = std::map<SampleLocation, std::uint64_t>;
    static std::optional<std::uint64_t> find(const Map& counts, SampleLocation location) {
        const auto found = counts.find(location);
        return found == counts.end() ? std::nullopt : std::optional(found->second);
    }

    Map own_;
    Map inlined_;
};

std::vector<std::optional<std::uint64_t>> blocksOf(const Function& function, llvm::ArrayRef<Place> places,
                                                   const Counts& counts) {
    return blockSamples(function, places,
                        [&](SampleLocation location) { return counts.executionsAt(location); });
}

} // namespace

std::vector<BodySample> moveBody(const SampleRecord& record, const SampleMove& move,
                                 const SampleProfile& profile) {
    const Counts counts(record, profile);
    std::optional<FlowEvidence> evidence;
    std::optional<Flow> flow;
    const auto estimateFor = [&](BlockId block) {
        if (!evidence) {
            PartialFlow measured(*move.before);
            measured.blocks = blocksOf(*move.before, move.oldPlaces, counts);
            evidence = carryCounts(*move.before, measured, *move.after, *move.pairing);
        }
        if (move.pairing->blocks[block.index()].id)
            return evidence->known.blocks[block.index()];
        if (!flow)
            flow = estimateFlow(*move.after, *evidence);
        return std::optional(flow->blocks[block.index()]);
    };

    std::map<SampleLocation, std::uint64_t> moved;
    for (const SampleMove::Slot& slot : move.slots) {
        const std::optional<std::uint64_t> count = slot.source      ? counts.ownAt(*slot.source)
                                                   : slot.isSampled ? estimateFor(slot.block)
                                                                    : std::nullopt;
        if (count)
            moved[slot.location] = std::max(moved[slot.location], *count);
    }
    // The prologue has no IR, but its samples tell how often an inlined instance was entered.
    if (const std::optional<std::uint64_t> prologue = counts.ownAt({}); prologue && !profile.isProbeBased)
        moved.try_emplace({}, *prologue);
    std::vector<BodySample> body;
    for (const auto& [location, count] : moved)
        body.push_back({location, count});
    return body;
}

std::vector<std::optional<std::uint64_t>> blockSamplesOf(const SampleRecord& record, const Function& function,
                                                         llvm::ArrayRef<Place> places,
                                                         const SampleProfile& profile) {
    return blocksOf(function, places, Counts(record, profile));
}

std::uint64_t completeBody(SampleRecord& record, const Function& function, const SampleProfile& profile,
                           std::optional<std::uint64_t> entries) {
    const Counts counts(record, profile);
    const std::vector<Place> places = placesOf(function, profile);
    FlowEvidence evidence(function);
    evidence.known.blocks = blocksOf(function, places, counts);
    evidence.known.edges.front() = entries;
    const Flow flow = estimateFlow(function, evidence);

    std::map<SampleLocation, std::uint64_t> missing;
    for (const Place& place : places)
        if (place.block && place.kind != Place::Kind::Unsampled && !counts.executionsAt(place.location))
            missing[place.location] = std::max(missing[place.location], flow.blocks[place.block.index()]);
    if (!profile.isProbeBased && !counts.executionsAt({}))
        missing.try_emplace({}, flow.blocks.front());
    std::uint64_t added = 0;
    for (const auto& [location, count] : missing) {
        record.body.push_back({location, count});
        added = llvm::SaturatingAdd(added, count);
    }
    std::ranges::sort(record.body, {}, &BodySample::location);
    return added;
}

} // namespace pgolens
