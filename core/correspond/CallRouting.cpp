#include "core/correspond/CallRouting.h"

#include "core/correspond/Alignment.h"
#include "core/correspond/Confidence.h"
#include "core/correspond/OriginTable.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallSet.h>

#include <cmath>
#include <unordered_map>

namespace pgolens {
namespace {

/// How many new functions may lie between a caller and its old callee, and how many are looked at.
constexpr unsigned mostNewWrappers = 4;
constexpr std::size_t mostSearchedFunctions = 200;
/// A function with more calls that was always there is no wrapper, whatever it calls.
constexpr std::size_t mostCallsOfWrapper = 10;
/// The likeness at which a namesake counts as having taken a callee's place.
constexpr double leastLikeness = 0.4;

/// What aligning two calls gains. A pair that is already made must hold, and the same callee outweighs
/// nearness. A profile names the target of an indirect call, and no allocator at all, so an unknown callee
/// gains a little.
constexpr double gainOfKnownPair = 4;
constexpr double gainOfSameCallee = 2;
constexpr double gainOfUnknownCallee = 0.5;
constexpr double gainOfOtherCallee = 0.01;
constexpr double gainOfSameColumn = 0.4;
/// At the same line; half as much this many lines away.
constexpr double gainOfSameLine = 0.3;
constexpr double linesOfHalfGain = 8;

double nearnessOf(CallPlace old, CallPlace today) {
    const double distance = std::abs(static_cast<double>(old.offset) - today.offset);
    const bool isSameColumn = old.column == today.column && old.discriminator == today.discriminator;
    return (isSameColumn ? gainOfSameColumn : 0) + gainOfSameLine / (1 + distance / linesOfHalfGain);
}

std::vector<std::uint64_t> keysOf(llvm::ArrayRef<PointId> points, llvm::ArrayRef<std::uint64_t> callees) {
    std::vector<std::uint64_t> keys;
    for (const auto [point, callee] : llvm::zip_equal(points, callees))
        keys.push_back(point ? mixHash(callee, point.index()) : 0);
    return keys;
}

} // namespace

std::vector<Hop> CallRouter::search(llvm::ArrayRef<PlacedCall> starts, Goal isGoal, unsigned depth,
                                    PointId point) const {
    std::vector<std::vector<Hop>> ways = {{}};
    llvm::SmallSet<Guid, 16> seen;
    for (std::size_t next = 0; next < std::min(ways.size(), mostSearchedFunctions); ++next) {
        const std::vector<Hop> way = ways[next];
        const SourceFunction* function =
            way.empty() ? nullptr : correspondence_.after().find(way.back().callee);
        const bool isNew = function && correspondence_.renames().isNew(function->guid);
        if (!way.empty() && (!function || (function->calls.size() > mostCallsOfWrapper && !isNew)))
            continue;
        for (const PlacedCall& call : function ? callsOf_(*function) : starts.vec()) {
            // What has moved into a new function from elsewhere is another call, with a count of its own.
            if (isNew && call.origin && call.origin != point)
                continue;
            const bool isFound = isGoal(call);
            if (!isFound && (call.callee == 0 || way.size() >= depth || !seen.insert(call.callee).second))
                continue;
            ways.push_back(way);
            ways.back().push_back({call.place, call.callee});
            if (isFound)
                return ways.back();
        }
    }
    return {};
}

std::vector<Hop> CallRouter::route(const CallMap& map, const TrainedCall& trained, Guid callee) const {
    std::vector<PlacedCall> starts;
    if (trained.place)
        for (const auto& [place, index] : llvm::make_range(map.moves.equal_range(*trained.place)))
            starts.push_back(map.calls[index]);
    for (const PlacedCall& call : starts)
        if (call.callee == callee || call.callee == 0)
            return {{call.place, callee}};
    // The call is unchanged, so the profile's name for its callee is an alias, or comes from a tail call.
    if (starts.size() == 1 && !starts.front().isNew)
        return {{starts.front().place, callee}};

    // The source tells where the very call has gone, also among several calls of one function.
    const auto isSameCall = [&](const PlacedCall& call) {
        return call.origin == trained.point && (call.callee == callee || call.callee == 0 || callee == 0);
    };
    if (std::vector<Hop> way = trained.point ? search(map.calls, isSameCall, mostNewWrappers, trained.point)
                                             : std::vector<Hop>();
        !way.empty()) {
        way.back().callee = callee;
        return way;
    }

    // In its place stands a call of the function that now has the old callee's code.
    const SourceFunction* old = correspondence_.before().find(trained.callee);
    for (const PlacedCall& call : starts)
        if (const SourceFunction* today = correspondence_.after().find(call.callee);
            today && llvm::is_contained(correspondence_.donorsOf(*today), old) &&
            !llvm::is_contained(llvm::map_range(today->calls, std::mem_fn(&SourceCall::callee)), callee))
            return {{call.place, call.callee}};

    llvm::copy_if(map.calls, std::back_inserter(starts), [](const PlacedCall& call) { return call.isNew; });
    const std::optional<Name> baseName = old ? std::optional(baseNameOf(old->name)) : std::nullopt;
    const auto isCallee = [callee](const PlacedCall& call) { return callee != 0 && call.callee == callee; };
    const auto isStandIn = [&](const PlacedCall& call) {
        const SourceFunction* today = correspondence_.after().find(call.callee);
        return today && baseName && !baseName->empty() && baseNameOf(today->name) == *baseName &&
               correspondence_.renames().compare(*old, *today).score() >= leastLikeness;
    };
    for (const Goal goal : {Goal(isCallee), Goal(isStandIn)})
        if (std::vector<Hop> way = search(starts, goal, mostNewWrappers, trained.point); !way.empty())
            return way;
    return search(map.calls, isCallee, 0, trained.point);
}

std::vector<std::string> callAnchors(const SourceFunction& node) {
    std::vector<std::string> anchors;
    std::unordered_map<Guid, unsigned> uses;
    for (const SourceCall& call : node.calls)
        anchors.push_back("call " + std::to_string(call.callee) + " #" + std::to_string(++uses[call.callee]));
    return anchors;
}

std::vector<Origin<SiteId>> pairCalls(const SourceFunction& before, const SourceFunction& after,
                                      const Correspondence& correspondence, const Pins& pins,
                                      std::vector<std::string>& unusedPins) {
    OriginTable<SiteId> table(before.calls.size(), after.calls.size());
    for (const Pins::value_type& pin : pins) {
        if (const std::optional<IndexPair> calls = findPin(callAnchors(before), callAnchors(after), pin))
            table.pair(calls->first, calls->second, 1, Reason::Pinned);
        else
            unusedPins.push_back(pin.first);
    }
    std::vector<std::uint64_t> oldCallees;
    std::vector<std::uint64_t> newCallees;
    for (const SourceCall& call : before.calls)
        oldCallees.push_back(correspondence.renames().current(call.callee));
    for (const SourceCall& call : after.calls)
        newCallees.push_back(call.callee);
    for (const IndexPair& calls :
         pairUniqueKeys(keysOf(correspondence.pointsOfCalls(before, Revision::Trained), oldCallees),
                        keysOf(correspondence.pointsOfCalls(after, Revision::Today), newCallees)))
        table.pair(calls.first, calls.second, confidence::sameSource, Reason::SameSource);
    for (const IndexPair& calls : pairUniqueKeys(oldCallees, newCallees))
        table.pair(calls.first, calls.second, confidence::onlyCall, Reason::SameCalls);

    const auto gain = [&](std::uint32_t row, std::uint32_t column) {
        const SourceCall& old = before.calls[row];
        const SourceCall& today = after.calls[column];
        if (table.origins[column].id || table.isUsed[row])
            return table.origins[column].id == SiteId(row) ? gainOfKnownPair : 0.0;
        const double nearness = nearnessOf(old.place, today.place);
        if (oldCallees[row] == today.callee)
            return gainOfSameCallee + nearness;
        return (today.callee == 0 || old.callee == 0 ? gainOfUnknownCallee : gainOfOtherCallee) +
               nearness / 2;
    };
    for (const IndexPair& calls : alignSequences(before.calls.size(), after.calls.size(), gain)) {
        const bool isSameCallee = oldCallees[calls.first] == newCallees[calls.second];
        table.pair(calls.first, calls.second, isSameCallee ? confidence::sameCallees : confidence::orderAlone,
                   isSameCallee ? Reason::SameCalls : Reason::SameOrder);
    }
    return std::move(table.origins);
}

} // namespace pgolens
