#include "core/repair/sample/SampleMoves.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <functional>

namespace pgolens {

SampleMoves::SampleMoves(const Match& match, const Program* baseline, const BaselineMisfits& misfits,
                         const Correspondence& correspondence)
    : profile_(*match.profile->sample), program_(*match.program), baseline_(baseline), flat_(profile_),
      correspondence_(correspondence),
      router_(correspondence, [this](const SourceFunction& function) { return callsOf(function); }) {
    for (const Symbol& function : misfits.functions)
        misfits_.insert(function.guid);
}

Symbol SampleMoves::symbolFor(const SourceFunction& function) const {
    const Symbol symbol = Symbol::of(calleeNameOf(function.name, profile_));
    return profile_.hasMd5Names ? Symbol{Name(), symbol.guid} : symbol;
}

const std::vector<Place>& SampleMoves::placesOf(const Function& function) const {
    return places_.get(&function, [&] { return pgolens::placesOf(function, profile_); });
}

const std::vector<PlacedCall>& SampleMoves::callsOf(const SourceFunction& function) const {
    return calls_.get(function.guid, [&] {
        const FunctionRef code = function.definition();
        return code ? callsAmong(*code, pgolens::placesOf(*code, profile_),
                                 correspondence_.tagsOf(*code, Revision::Today))
                    : std::vector<PlacedCall>();
    });
}

std::vector<NewCall> SampleMoves::newCallsOf(llvm::ArrayRef<Place> places, const SampleMove* move) const {
    std::vector<NewCall> calls;
    if (move && !move->pairing)
        return calls;
    for (const auto [index, place] :
         llvm::enumerate(llvm::make_filter_range(places, std::mem_fn(&Place::isCall)))) {
        const CallKey key = {CallPlace::of(place.location), sourceName(place.callee).guid()};
        if (place.kind == Place::Kind::Call && place.block && correspondence_.after().find(key.second) &&
            (!move || move->calls.calls[index].isNew))
            calls.emplace_back(key, place.block);
    }
    return calls;
}

std::vector<std::pair<BlockId, std::uint64_t>> SampleMoves::limitsOf(llvm::ArrayRef<NewCall> calls) const {
    std::vector<std::pair<BlockId, std::uint64_t>> limits;
    for (const auto& [key, block] : calls)
        if (const SourceFunction* trained = correspondence_.originOf(key.second);
            trained && correspondence_.after().find(key.second)->definition()) {
            const FlatFunction* samples = flat_.find(symbolFor(*trained).guid);
            limits.emplace_back(block, samples ? samples->entries : 0);
        }
    return limits;
}

FunctionRef SampleMoves::trainedCodeOf(const FlatFunction& samples) const {
    const SourceFunction* function = correspondence_.before().find(sourceGuidOf(samples.symbol));
    if (!function || !function->definition() || misfits_.contains(samples.symbol.guid))
        return {};
    // Local functions of one name share a record, as do the `main`s of several programs.
    const auto fitOf = [&](const FunctionRef& code) {
        if (profile_.isProbeBased)
            return std::size_t{code->hash == samples.checksum};
        return static_cast<std::size_t>(llvm::count_if(placesOf(*code), [&](const Place& place) {
            const FlatLine* line = samples.lineAt(place.location);
            return line && place.isCall() != line->targets.empty();
        }));
    };
    const llvm::ArrayRef<FunctionRef> namesakes = baseline_->named(function->host->name);
    const FunctionRef code = namesakes.size() > 1 && function->host->linkage != Linkage::Shared
                                 ? *std::ranges::max_element(namesakes, {}, fitOf)
                                 : function->host;
    return profile_.isProbeBased && samples.hasRecord && samples.checksum != code->hash ? FunctionRef()
                                                                                        : code;
}

const SampleMove& SampleMoves::moveOnto(Symbol before, const SourceFunction& after, const Pins& pins) const {
    return moves_.get({before.guid, after.guid, pins}, [&] {
        const FlatFunction& samples = *flat_.find(before.guid);
        const FunctionRef trained = trainedCodeOf(samples);
        if (!trained)
            return moveByCalls(after.host, samples, profile_, correspondence_, pins);
        const llvm::ArrayRef<FunctionRef> namesakes = program_.named(after.host->name);
        const FunctionRef today =
            namesakes.size() > 1 && after.host->linkage != Linkage::Shared
                ? *std::ranges::max_element(
                      namesakes, {}, [&](const FunctionRef& code) { return likenessOfCode(*trained, *code); })
                : after.host;
        return moveByCode(trained, today, samples, profile_, correspondence_, pins);
    });
}

const std::vector<SampleMoves::Donation>& SampleMoves::donationsTo(const SourceFunction& after) const {
    return donations_.get(after.guid, [&] {
        std::vector<Donation> donations;
        for (const SourceFunction* donor :
             after.definition() ? correspondence_.donorsOf(after) : std::vector<const SourceFunction*>()) {
            const FlatFunction* samples = flat_.find(symbolFor(*donor).guid);
            if (const FunctionRef trained = samples ? trainedCodeOf(*samples) : FunctionRef())
                donations.emplace_back(samples,
                                       moveToOtherFunction(trained, after.host, profile_, correspondence_));
        }
        std::ranges::stable_sort(donations, std::greater(),
                                 [](const Donation& each) { return each.first->weight; });
        return donations;
    });
}

PointId SampleMoves::pointOfCall(Symbol caller, SampleLocation location, Symbol callee) const {
    const std::vector<PlacedCall>& calls = trainedCalls_.get(caller.guid, [&] {
        const FunctionRef code = trainedCodeOf(*flat_.find(caller.guid));
        return code ? callsAmong(*code, pgolens::placesOf(*code, profile_),
                                 correspondence_.tagsOf(*code, Revision::Trained))
                    : std::vector<PlacedCall>();
    });
    for (const PlacedCall& call : std::ranges::equal_range(
             calls, CallPlace::of(loadedLocation(location, profile_)), {}, &PlacedCall::place))
        if (call.callee == 0 || call.callee == sourceGuidOf(callee))
            return call.origin;
    return {};
}

} // namespace pgolens
