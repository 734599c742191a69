#include "core/repair/sample/SampleMove.h"

namespace pgolens {

std::optional<SampleLocation> SampleMove::landingOf(SampleLocation old) const {
    if (keepsLocations)
        return old;
    const auto found = landings.find(old);
    return found == landings.end() ? std::nullopt : std::optional(found->second);
}

std::vector<PlacedCall> callsAmong(llvm::ArrayRef<Place> places) {
    std::vector<PlacedCall> calls;
    for (const Place& place : places)
        if (place.isCall())
            calls.push_back({place.location, sourceName(place.callee).guid()});
    return calls;
}

Outline callOutline(const FlatFunction& samples) {
    Outline outline = {samples.symbol.name, samples.symbol.guid};
    for (const FlatLine& line : samples.lines)
        if (!line.targets.empty() && !isNegative(line.location))
            outline.calls.push_back(
                {line.location.offset, line.location.discriminator, line.targets.front().symbol.guid});
    return outline;
}

Outline callOutline(llvm::ArrayRef<PlacedCall> calls) {
    Outline outline;
    for (const PlacedCall& call : calls)
        outline.calls.push_back({call.place.offset, call.place.discriminator, call.callee});
    return outline;
}

std::vector<std::optional<std::uint64_t>>
blockSamples(const Function& function, llvm::ArrayRef<Place> places,
             llvm::function_ref<std::optional<std::uint64_t>(SampleLocation)> samplesAt) {
    std::vector<std::optional<std::uint64_t>> counts(function.blocks.size());
    for (const Place& place : places)
        if (place.block && place.kind != Place::Kind::Unsampled)
            counts[place.block.index()] = std::max(counts[place.block.index()], samplesAt(place.location));
    return counts;
}

std::vector<std::uint64_t> samplesByBlock(const Function& function, const FlatFunction& samples,
                                          const SampleProfile& profile) {
    const auto samplesAt = [&](SampleLocation location) {
        const FlatLine* line = samples.lineAt(location);
        return line ? std::max(line->count, line->inlinedEntries) : 0;
    };
    std::vector<std::uint64_t> counts;
    for (const std::optional<std::uint64_t>& count :
         blockSamples(function, placesOf(function, profile), samplesAt))
        counts.push_back(count.value_or(0));
    return counts;
}

} // namespace pgolens
