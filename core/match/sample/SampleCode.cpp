#include "core/match/sample/SampleCode.h"

#include "core/match/CodeFacts.h"

namespace pgolens {
namespace {

/// Calls `visit` with each place, and with its frame; that is null for a probe without debug information.
template <typename Visit>
void forEachPlace(const Function& function, const SampleProfile& profile, Visit visit) {
    const auto visitAt = [&](LocationId id, Place place) {
        place.location = sampleLocationOf(function, function[id], profile);
        place.position = positionOf(function, id);
        if (profile.isProbeBased)
            place.position.lineOffset = place.location.offset;
        if (!profile.isProbeBased || place.location.offset != 0)
            visit(&function[id], place);
    };
    for (const auto [index, site] : llvm::enumerate(function.sites))
        if (site.location && isCall(site))
            visitAt(site.location,
                    {.kind = site.kind == SiteKind::Call ? Place::Kind::Call : Place::Kind::IndirectCall,
                     .callee = calleeNameOf(site.callee, profile),
                     .block = site.block,
                     .site = SiteId(index)});
    for (const Location& frame : function.locations)
        if (frame.inlinedAt)
            visitAt(frame.inlinedAt, {.kind = Place::Kind::InlinedCall,
                                      .callee = calleeNameOf(function[frame.scope].function, profile)});
    if (profile.isProbeBased) {
        for (const Probe& probe : function.probes) {
            Place place = {.location = {probe.id},
                           .position = positionOf(function, probe.location),
                           .block = probe.block};
            place.position.lineOffset = probe.id;
            visit(probe.location ? &function[probe.location] : nullptr, place);
        }
        return;
    }
    for (const auto [index, block] : llvm::enumerate(function.blocks))
        for (const Instruction& instruction : function.instructionsOf(block))
            if (instruction.location)
                visitAt(instruction.location,
                        {.kind = instruction.isSampled ? Place::Kind::Sampled : Place::Kind::Unsampled,
                         .block = BlockId(index)});
}

} // namespace

Name canonicalName(Name symbol, SuffixPolicy policy, const SampleProfile& profile) {
    llvm::StringRef name = symbol.text();
    if (policy == SuffixPolicy::None || !name.contains('.'))
        return symbol;
    if (policy == SuffixPolicy::All)
        return Name(name.split('.').first);
    for (const llvm::StringRef suffix : {".llvm", ".part", ".__uniq"}) {
        llvm::StringRef stem = name.rsplit('.').first;
        if ((suffix != ".__uniq" || !profile.hasUniqueSuffixes) && stem.consume_back(suffix))
            name = stem;
    }
    return Name(name);
}

Name sampleNameOf(const FunctionHead& function, const SampleProfile& profile) {
    return canonicalName(function.name, function.suffixPolicy, profile);
}

Name calleeNameOf(Name symbol, const SampleProfile& profile) {
    return canonicalName(symbol, SuffixPolicy::Selected, profile);
}

SampleLocation sampleLocationOf(const Function& function, const Location& frame,
                                const SampleProfile& profile) {
    if (profile.isProbeBased)
        return {frame.probe};
    // With flow-sensitive discriminators, the base is all that IR has of one. Without them, the loader takes
    // the base whatever the profile is.
    return {function.lineOffset(frame), frame.baseDiscriminator};
}

Name indirectCallee() {
    static const Name name("unknown.indirect.callee");
    return name;
}

std::vector<Anchor> anchorsOf(const Function& function, const SampleProfile& profile) {
    std::vector<Anchor> anchors;
    const auto add = [&](LocationId id, Anchor anchor) {
        for (; function[id].inlinedAt; id = function[id].inlinedAt)
            anchor = {sampleLocationOf(function, function[function[id].inlinedAt], profile),
                      function[function[id].scope].function};
        anchors.push_back(anchor);
    };
    if (profile.isProbeBased)
        for (const Probe& probe : function.probes)
            if (probe.location)
                add(probe.location, {{probe.id}});
    for (const Site& site : function.sites)
        if (site.location && isCall(site) && (!profile.isProbeBased || function[site.location].probe != 0))
            add(site.location, {sampleLocationOf(function, function[site.location], profile),
                                site.callee.empty() ? indirectCallee() : calleeNameOf(site.callee, profile)});
    std::ranges::stable_sort(anchors, {}, &Anchor::location);
    anchors.erase(std::ranges::unique(anchors, {}, &Anchor::location).begin(), anchors.end());
    return anchors;
}

std::vector<Place> placesOf(const Function& function, const SampleProfile& profile) {
    std::vector<Place> places;
    forEachPlace(function, profile, [&](const Location* frame, const Place& place) {
        if (!frame || !frame->inlinedAt)
            places.push_back(place);
    });
    sortPlaces(places);
    return places;
}

void forEachInlinedPlace(const Function& function, const SampleProfile& profile,
                         llvm::function_ref<void(const Scope&, const Place&)> visit) {
    if (llvm::none_of(function.locations, [](const Location& frame) { return bool(frame.inlinedAt); }))
        return;
    forEachPlace(function, profile, [&](const Location* frame, const Place& place) {
        if (frame && frame->inlinedAt)
            visit(function[frame->scope], {place.location, place.kind, place.callee, place.position});
    });
}

void sortPlaces(std::vector<Place>& places) {
    const auto keyOf = [](const Place& place) {
        return std::tuple(place.location, place.kind, place.block, place.site, place.callee.hash());
    };
    std::ranges::stable_sort(places, {}, keyOf);
    places.erase(std::ranges::unique(places, {}, keyOf).begin(), places.end());
    // Most were repetitions, and a repair keeps the places of every function.
    places.shrink_to_fit();
}

} // namespace pgolens
