#include "core/repair/sample/BodySamples.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace pgolens {

BodySamples::BodySamples(const Function& function, llvm::ArrayRef<Place> places, const BodyEvidence& evidence,
                         const SampleProfile& profile)
    : function_(function), evidence_(function), isPaired_(function.blocks.size()) {
    gatherEvidence(places, evidence);
    for (const Place& place : places) {
        const std::optional<Sample> sample = place.block ? sampleAt(place, evidence) : std::nullopt;
        if (sample && (!samples_.contains(place.location) || samples_[place.location].count < sample->count))
            samples_[place.location] = *sample;
    }
    if (profile.isProbeBased)
        return;
    // The prologue has no IR, but its samples tell how often an inlined instance was entered.
    const BodySource* own =
        evidence.entries || evidence.sources.empty() ? nullptr : &evidence.sources.front();
    if (!own || own->move->isToOtherFunction)
        samples_.try_emplace({}, executionsOf(BlockId(0)));
    else if (const std::optional<std::uint64_t> prologue = own->counts.ownAt({}))
        samples_.try_emplace({}, Sample{*prologue});
}

void BodySamples::gatherEvidence(llvm::ArrayRef<Place> places, const BodyEvidence& evidence) {
    evidence_.areCountsSampled = true;
    BlockSamples& known = evidence_.known.blocks;
    const auto addUnknown = [&](const BlockSamples& counts) {
        for (const auto [count, more] : llvm::zip_equal(known, counts))
            count = count ? count : more;
    };
    for (const auto& [counts, move] : evidence.sources) {
        if (move->keepsLocations) {
            addUnknown(counts.ofBlocks(function_, places));
            continue;
        }
        if (!move->pairing)
            continue;
        PartialFlow measured(*move->before);
        measured.blocks = counts.ofBlocks(*move->before, move->oldPlaces);
        carryCounts(*move->before, measured, function_, *move->pairing, evidence_);
        for (const auto [index, origin] : llvm::enumerate(move->pairing->blocks))
            isPaired_[index] = isPaired_[index] || origin.id;
    }
    addUnknown(evidence.calls.ofBlocks(function_, places));
    for (const auto& [block, limit] : evidence.limits)
        evidence_.blocks[block.index()].lowerLimit(limit);
    if (evidence.entries) {
        evidence_.entries = evidence.entries;
        evidence_.areEntriesEstimated = true;
        // An instance that never ran shows nothing.
        if (llvm::none_of(known, [](std::optional<std::uint64_t> count) { return count > 0; }))
            known.assign(known.size(), std::nullopt);
    }
    if (evidence.topUp.empty())
        return;
    // Where samples are known on all sides of a branch, they stand.
    std::vector<std::uint64_t> counts = evidence.topUp;
    for (const Block& block : function_.blocks)
        if (llvm::all_of(function_.edgesOf(block),
                         [&](const Edge& edge) { return !edge.to || known[edge.to.index()]; }))
            std::fill_n(counts.begin() + block.edges.begin, block.edges.size(), 0);
    topUpShares(function_, counts, evidence_);
}

std::optional<BodySamples::Sample> BodySamples::sampleAt(const Place& place,
                                                         const BodyEvidence& evidence) const {
    for (const auto& [counts, move] :
         evidence.entries ? llvm::ArrayRef<BodySource>() : llvm::ArrayRef(evidence.sources)) {
        std::optional<SampleLocation> source =
            move->keepsLocations ? std::optional(place.location) : std::nullopt;
        if (const auto found = move->sources.find({place.location, move->pairing ? place.block : BlockId()});
            found != move->sources.end())
            source = found->second;
        const std::optional<std::uint64_t> count = source ? counts.ownAt(*source) : std::nullopt;
        if (source || !move->pairing)
            return count ? std::optional(Sample{*count}) : std::nullopt;
    }
    const bool isUnknownToTraining =
        isPaired_[place.block.index()] && !evidence_.known.blocks[place.block.index()];
    if (place.kind == Place::Kind::Unsampled || (isUnknownToTraining && !evidence.entries) ||
        (place.isCall() && evidence.calls.executionsAt(place.location)))
        return std::nullopt;
    return executionsOf(place.block);
}

BodySamples::Sample BodySamples::executionsOf(BlockId block) const {
    if (const std::optional<std::uint64_t> known = evidence_.known.blocks[block.index()];
        known && !evidence_.entries)
        return {*known};
    return {flow().counts.blocks[block.index()], evidence_.entries || flow().estimatedBlocks[block.index()]};
}

const EstimatedFlow& BodySamples::flow() const {
    if (!flow_)
        flow_ = estimateFlow(function_, evidence_);
    return *flow_;
}

} // namespace pgolens
