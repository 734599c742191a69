#include "core/correspond/Confidence.h"
#include "core/repair/Comparisons.h"
#include "core/repair/sample/SampleCounts.h"
#include "core/repair/sample/SampleMove.h"

namespace pgolens {
namespace {

bool hasSamePlaces(llvm::ArrayRef<Place> before, llvm::ArrayRef<Place> after) {
    return std::ranges::equal(before, after, [](const Place& left, const Place& right) {
        return left.location == right.location && left.kind == right.kind && left.block == right.block &&
               left.site == right.site;
    });
}

/// Finds the old location behind each location of today's function.
class SourceFinder {
public:
    SourceFinder(const SampleMove& move, llvm::ArrayRef<Place> places, const SampleProfile& profile)
        : before_(*move.before), after_(*move.after), profile_(profile) {
        const CodePairing& pairing = *move.pairing;
        for (const auto [index, origin] : llvm::enumerate(pairing.sites))
            if (origin.id)
                link(before_[origin.id].location, after_.sites[index].location, after_.sites[index].block);
        if (profile.isProbeBased) {
            linkProbes(move.oldPlaces, places, pairing);
            return;
        }
        for (const auto [index, origin] : llvm::enumerate(pairing.blocks))
            if (origin.id)
                linkInstructions(before_[origin.id], BlockId(index));
    }

    auto take() && { return std::move(sources_); }

private:
    void link(LocationId old, LocationId today, BlockId block) {
        if (old && today && !before_[old].inlinedAt && !after_[today].inlinedAt)
            sources_.try_emplace({sampleLocationOf(after_, after_[today], profile_), block},
                                 sampleLocationOf(before_, before_[old], profile_));
    }

    void linkInstructions(const Block& oldBlock, BlockId block) {
        const llvm::ArrayRef<Instruction> old = before_.instructionsOf(oldBlock);
        const llvm::ArrayRef<Instruction> today = after_.instructionsOf(after_[block]);
        if (std::ranges::equal(old, today, {}, &Instruction::shape, &Instruction::shape)) {
            for (const auto [from, to] : llvm::zip_equal(old, today))
                link(from.location, to.location, block);
            return;
        }
        const auto gain = [&](std::uint32_t row, std::uint32_t column) {
            return old[row].detail == today[column].detail ? 2.0
                   : old[row].shape == today[column].shape ? 1.0
                                                           : 0.0;
        };
        for (const auto& [row, column] : alignSequences(old.size(), today.size(), gain))
            link(old[row].location, today[column].location, block);
    }

    /// A block holds the probes of all the blocks that were merged into it, and they pair in order.
    void linkProbes(llvm::ArrayRef<Place> oldPlaces, llvm::ArrayRef<Place> places,
                    const CodePairing& pairing) {
        std::vector<std::vector<SampleLocation>> oldProbes(before_.blocks.size());
        for (const Place& place : llvm::reverse(oldPlaces))
            if (!place.isCall())
                oldProbes[place.block.index()].push_back(place.location);
        for (const Place& place : places) {
            const BlockId origin = place.isCall() ? BlockId() : pairing.blocks[place.block.index()].id;
            if (!origin || oldProbes[origin.index()].empty())
                continue;
            sources_.try_emplace({place.location, place.block}, oldProbes[origin.index()].back());
            oldProbes[origin.index()].pop_back();
        }
    }

    const Function& before_;
    const Function& after_;
    const SampleProfile& profile_;
    std::map<std::pair<SampleLocation, BlockId>, SampleLocation> sources_;
};

CallMap mapCalls(const SampleMove& move, llvm::ArrayRef<Place> places, const SampleProfile& profile,
                 const Correspondence& correspondence) {
    CallMap map = {callsAmong(*move.after, places, correspondence.tagsOf(*move.after, Revision::Today))};
    const auto calls = llvm::make_filter_range(places, [](const Place& place) { return place.isCall(); });
    for (const auto [index, place] : llvm::enumerate(calls)) {
        const SiteId origin = place.site ? move.pairing->sites[place.site.index()].id : SiteId();
        if (!origin || !(*move.before)[origin].location)
            continue;
        const Site& old = (*move.before)[origin];
        map.moves.emplace(
            CallPlace::of(sampleLocationOf(*move.before, (*move.before)[old.location], profile)), index);
        map.calls[index].isNew =
            correspondence.renames().current(sourceName(old.callee).guid()) != map.calls[index].callee;
    }
    return map;
}

/// Fills in all that follows from the move's pairing.
void followPairing(SampleMove& move, llvm::ArrayRef<Place> places, const SampleProfile& profile,
                   const Correspondence& correspondence) {
    move.unusedPins = move.pairing->unusedPins;
    move.evidence = describePairing(*move.pairing);
    move.calls = mapCalls(move, places, profile, correspondence);
    move.sources = SourceFinder(move, places, profile).take();
    for (const auto& [today, source] : move.sources)
        // Of several landings, one at the old location is the one that the compiler would choose too.
        if (!move.landings.contains(source) || source == today.first)
            move.landings[source] = today.first;
}

} // namespace

SampleMove moveByCode(FunctionRef before, FunctionRef after, const FlatFunction& samples,
                      const SampleProfile& profile, const Correspondence& correspondence, const Pins& pins) {
    SampleMove move = {before, after};
    if (pins.empty() && before->hash == after->hash &&
        isSameCode(*before, *after, correspondence.renames()) &&
        (before.definition == after.definition ||
         hasSamePlaces(placesOf(*before, profile), placesOf(*after, profile)))) {
        move.keepsLocations = true;
        move.evidence = "its own code is unchanged";
        return move;
    }
    move.oldPlaces = placesOf(*before, profile);
    move.pairing = std::make_shared<CodePairing>(pairCode(*before, *after, correspondence, pins));
    followPairing(move, placesOf(*after, profile), profile, correspondence);
    move.confidence =
        confidence::function.at(move.pairing->confidence(samplesByBlock(*before, samples, profile)));
    return move;
}

SampleMove moveToOtherFunction(FunctionRef before, FunctionRef after, const SampleProfile& profile,
                               const Correspondence& correspondence) {
    SampleMove move = {.before = before,
                       .after = after,
                       .isToOtherFunction = true,
                       .pairing =
                           std::make_shared<CodePairing>(pairMovedCode(*before, *after, correspondence)),
                       .oldPlaces = placesOf(*before, profile)};
    followPairing(move, placesOf(*after, profile), profile, correspondence);
    return move;
}

} // namespace pgolens
