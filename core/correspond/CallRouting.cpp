#include "core/correspond/CallRouting.h"

#include "core/correspond/Alignment.h"

namespace pgolens {
namespace {

/// How many new functions may lie between a caller and its old callee, and how many are looked at.
constexpr unsigned mostNewLayers = 4;
constexpr std::size_t mostSearchedFunctions = 200;
constexpr std::size_t mostCallsOfWrapper = 24;
/// The likeness at which a namesake counts as having taken a callee's place.
constexpr double leastLikeness = 0.4;

} // namespace

std::vector<Hop> CallRouter::search(llvm::ArrayRef<PlacedCall> starts, Goal isGoal, unsigned depth) const {
    std::vector<std::vector<Hop>> ways;
    llvm::SmallDenseSet<Guid, 16> seen;
    for (const PlacedCall& call : starts)
        if (call.callee != 0 && seen.insert(call.callee).second)
            ways.push_back({{call.place, call.callee}});
    for (std::size_t next = 0; next < ways.size(); ++next) {
        const std::vector<Hop> way = ways[next];
        if (isGoal(way.back().callee))
            return way;
        const Outline* function = after_.find(way.back().callee);
        if (!function || way.size() > depth || next >= mostSearchedFunctions)
            continue;
        // A large function that was always there is no wrapper, whatever it calls.
        if (function->calls.size() > mostCallsOfWrapper && !renames_.isNew(function->guid))
            continue;
        for (const PlacedCall& call : callsOf_(*function))
            if (call.callee != 0 && seen.insert(call.callee).second) {
                ways.push_back(way);
                ways.back().push_back({call.place, call.callee});
            }
    }
    return {};
}

std::vector<Hop> CallRouter::route(const CallMap& map, std::optional<CallPlace> from, Guid oldCallee,
                                   Guid callee) const {
    std::vector<PlacedCall> starts;
    if (from)
        for (const auto& [place, index] : llvm::make_range(map.moves.equal_range(*from)))
            starts.push_back(map.calls[index]);
    for (const PlacedCall& call : starts)
        if (call.callee == callee || call.callee == 0)
            return {{call.place, callee}};
    // The call is unchanged, so the profile's name for its callee is an alias, or comes from a tail call.
    if (starts.size() == 1 && !starts.front().isNew)
        return {{starts.front().place, callee}};
    llvm::copy_if(map.calls, std::back_inserter(starts), [](const PlacedCall& call) { return call.isNew; });

    const Outline* old = before_.find(oldCallee);
    const std::optional<Name> baseName = old ? std::optional(baseNameOf(old->name)) : std::nullopt;
    const auto isCallee = [callee](Guid guid) { return guid == callee; };
    const auto isStandIn = [&](Guid guid) {
        const Outline* today = after_.find(guid);
        return today && baseName && !baseName->empty() && baseNameOf(today->name) == *baseName &&
               renames_.compare(*old, *today).score() >= leastLikeness;
    };
    for (const Goal goal : {Goal(isCallee), Goal(isStandIn)})
        if (std::vector<Hop> way = search(starts, goal, mostNewLayers); !way.empty())
            return way;
    return search(map.calls, isCallee, 0);
}

std::vector<std::string> callAnchors(const Outline& outline) {
    std::vector<std::string> anchors;
    std::unordered_map<Guid, unsigned> uses;
    for (const OutlineCall& call : outline.calls)
        anchors.push_back("call " + std::to_string(call.callee) + " #" + std::to_string(++uses[call.callee]));
    return anchors;
}

std::vector<Origin<SiteId>> pairCalls(const Outline& before, const Outline& after, const Renames& renames,
                                      const Pins& pins, std::vector<std::string>& unusedPins) {
    std::vector<Origin<SiteId>> origins(after.calls.size());
    std::vector<bool> isUsed(before.calls.size());
    const auto pair = [&](IndexPair calls, float confidence, Reason reason) {
        if (isUsed[calls.first] || origins[calls.second].id)
            return;
        isUsed[calls.first] = true;
        origins[calls.second] = {SiteId(calls.first), confidence, reason};
    };
    for (const Pins::value_type& pin : pins) {
        if (const std::optional<IndexPair> calls = findPin(callAnchors(before), callAnchors(after), pin))
            pair(*calls, 1, Reason::Pinned);
        else
            unusedPins.push_back(pin.first);
    }
    std::vector<std::uint64_t> oldCallees;
    std::vector<std::uint64_t> newCallees;
    for (const OutlineCall& call : before.calls)
        oldCallees.push_back(renames.current(call.callee));
    for (const OutlineCall& call : after.calls)
        newCallees.push_back(call.callee);
    for (const IndexPair& calls : pairUniqueKeys(oldCallees, newCallees))
        pair(calls, 0.95F, Reason::SameCalls);

    const auto gain = [&](std::uint32_t row, std::uint32_t column) {
        const OutlineCall& old = before.calls[row];
        const OutlineCall& today = after.calls[column];
        if (origins[column].id || isUsed[row])
            return origins[column].id == SiteId(row) ? 4.0 : 0.0;
        const double distance = std::abs(static_cast<double>(old.lineOffset) - today.lineOffset);
        const double nearness = (old.column == today.column ? 0.4 : 0) + 0.3 / (1 + distance / 8);
        if (oldCallees[row] == today.callee)
            return 2 + nearness;
        // A profile names the target of an indirect call, and no allocator at all.
        return (today.callee == 0 || old.callee == 0 ? 0.5 : 0.01) + nearness / 2;
    };
    for (const IndexPair& calls : alignSequences(before.calls.size(), after.calls.size(), gain)) {
        const bool isSameCallee = oldCallees[calls.first] == newCallees[calls.second];
        pair(calls, isSameCallee ? 0.85F : 0.5F, isSameCallee ? Reason::SameCalls : Reason::SameOrder);
    }
    return origins;
}

} // namespace pgolens
