#include "core/match/sample/BodyFit.h"

#include "core/match/sample/LinelessOffsets.h"

namespace pgolens {
namespace {

bool hasCalls(const FlatLine& line) {
    return llvm::any_of(line.targets, [](const FlatTarget& target) { return target.isCalled; });
}

/// `lineless` is none for probes, and for code without line tables.
Miss missOf(const FlatLine& line, const std::optional<Place>& place,
            const std::optional<LinelessOffsets>& lineless) {
    if (lineless && lineless->contains(line.location))
        return Miss::NoLine;
    if (hasCalls(line) && place)
        return place->isCall() ? Miss::OtherCallee : Miss::NoCall;
    if (place)
        return Miss::Unsampled;
    return lineless && line.location.offset == 0 && !hasCalls(line) ? Miss::Prologue : Miss::NoCode;
}

SiteMatch unprofiledCall(const Place& place, std::uint64_t count) {
    static const Name cause("the profile has no call at this place");
    SiteMatch site = {.site = place.site, .position = place.position, .cause = cause, .count = count};
    site.role = place.kind == Place::Kind::Call ? SiteRole::Call : SiteRole::IndirectCall;
    if (!place.callee.empty())
        site.targets = {{place.callee, place.callee.guid(), count}};
    return site;
}

} // namespace

BodyFit BodyFitter::fitDefinition(const FlatFunction& samples, FunctionRef code) const {
    const SampleProfile& profile = index_.profile();
    BodyFit result = {code};
    result.hasWrongChecksum =
        profile.isProbeBased && samples.hasRecord && code->probeGuid != 0 && code->hash != samples.checksum;
    result.isRenamed = index_.recordedAs(sampleNameOf(*code, profile)) != samples.symbol.guid;
    result.blockCounts.resize(code->blocks.size());
    fit(result, samples, placesOf(*code, profile));
    if (result.usedWeight == 0 && samples.weight > 0)
        result.blockCounts.clear();
    return result;
}

BodyFit BodyFitter::fitInlined(const FlatFunction& samples, llvm::ArrayRef<Place> places) const {
    BodyFit result;
    const auto checksum = salvage_.checksums.find(samples.symbol.guid);
    result.hasWrongChecksum = index_.profile().isProbeBased && checksum != salvage_.checksums.end() &&
                              checksum->second != samples.checksum;
    fit(result, samples, places);
    return result;
}

void BodyFitter::fit(BodyFit& result, const FlatFunction& samples, llvm::ArrayRef<Place> places) const {
    result.lines.resize(samples.lines.size());
    for (const auto [fit, line] : llvm::zip(result.lines, samples.lines))
        fit.targets.resize(line.targets.size());

    const bool needsSalvage = result.hasWrongChecksum || result.isRenamed;
    const Use plain = needsSalvage ? Use() : Use{!salvage_.movesLocations, true, false};
    const Use salvaged = {salvage_.movesLocations, false, true};
    // LLVM attaches a map to the records of the code's name, so a renamed function gets none.
    const auto map = result.isRenamed ? salvage_.maps.end() : salvage_.maps.find(samples.symbol.guid);
    if (map == salvage_.maps.end()) {
        land(result, samples, places, {}, plain | salvaged);
    } else {
        land(result, samples, places, {}, plain);
        land(result, samples, places, map->second, salvaged);
    }

    std::optional<LinelessOffsets> lineless;
    if (!index_.profile().isProbeBased && !places.empty())
        lineless.emplace(places);
    for (const auto [fit, line] : llvm::zip(result.lines, samples.lines)) {
        fit.miss =
            needsSalvage && !salvage_.movesLocations ? Miss::Refused : missOf(line, fit.place, lineless);
        if (fit.miss == Miss::NoLine || fit.miss == Miss::Prologue)
            fit.samples = plain | salvaged;
        if (fit.miss == Miss::NoLine)
            std::ranges::fill(fit.targets, fit.samples);
        if (fit.samples.asGiven)
            result.usedWeight = llvm::SaturatingAdd(result.usedWeight, line.count);
    }
    result.hasTooManyCalls = salvage_.unaligned.contains(samples.symbol.guid);
}

void BodyFitter::land(BodyFit& result, const FlatFunction& samples, llvm::ArrayRef<Place> places,
                      const LocationMap& map, Use use) const {
    // Under an equal checksum a probe is the same probe, whatever it calls.
    const bool trustsLocation = index_.profile().isProbeBased && !result.hasWrongChecksum;

    for (const Place& place : places) {
        const FlatLine* line = samples.lineAt(map(place.location));
        LineFit* fit = line ? &result.lines[line - samples.lines.data()] : nullptr;
        if (fit)
            landPlace(*fit, *line, place, trustsLocation, use);
        if (!use.asGiven)
            continue;

        const std::uint64_t count = line && place.kind != Place::Kind::Unsampled
                                        ? llvm::SaturatingAdd(line->count, line->inlinedEntries)
                                        : 0;
        if (place.block)
            result.blockCounts[place.block.index()] =
                std::max(result.blockCounts[place.block.index()], count);
        const bool agrees = line && llvm::any_of(line->targets, [&](const FlatTarget& target) {
                                return agreement(place, target.symbol.guid).withSalvage;
                            });
        if (listsOtherCalls_ && place.site && !agrees)
            result.otherCalls.push_back(unprofiledCall(place, count));
        if (fit && (agrees || !fit->place))
            fit->place = place;
    }
}

void BodyFitter::landPlace(LineFit& fit, const FlatLine& line, const Place& place, bool trustsLocation,
                           Use use) const {
    Use samples = trustsLocation || !hasCalls(line) ? use : Use();
    for (const auto [targetUse, target] : llvm::zip(fit.targets, line.targets)) {
        const Use agreed = use & agreement(place, target.symbol.guid);
        targetUse = targetUse | agreed;
        samples = samples | agreed;
    }
    fit.samples = fit.samples | samples;
    fit.isRead |= samples.asGiven && place.kind != Place::Kind::Unsampled;
}

Use BodyFitter::agreement(const Place& place, Guid target) const {
    if (place.kind == Place::Kind::IndirectCall)
        return Use::always();
    if (place.callee.empty())
        return {};
    if (index_.recordedAs(place.callee) == target)
        return Use::always();
    return salvage_.renames.lookup(place.callee).guid() == target ? Use{true, false, true} : Use();
}

} // namespace pgolens
