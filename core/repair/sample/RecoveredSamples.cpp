#include "core/repair/sample/RecoveredSamples.h"

#include <set>

namespace pgolens {
namespace {

bool isMisplaced(const LineMatch& line, const SampleMove* move, const SampleProfile& profile) {
    // Without a baseline a move is a guess too. Samples that the loader does not read mislead no one.
    if (!move || !move->before || !line.cause.empty())
        return false;
    const std::optional<SampleLocation> landing = move->landingOf(line.recorded);
    if (!landing)
        return true;
    return profile.isProbeBased ? landing->offset != line.position.lineOffset : *landing != line.recorded;
}

/// The repaired function's sites. Those that the compiler would not have used before count as recovered.
std::vector<SiteMatch> recoveredSites(const FunctionMatch& original, const FunctionMatch& repaired) {
    static const Name cause("the repair moves its samples here");
    std::set<SiteId> matched;
    for (const SiteMatch& site : original.sites)
        if (site.state == State::Matched && original.code == repaired.code)
            matched.insert(site.site);
    std::vector<SiteMatch> sites = repaired.sites;
    for (SiteMatch& site : sites)
        if (site.state == State::Matched && !matched.contains(site.site)) {
            site.state = State::Recovered;
            site.cause = cause;
        }
    return sites;
}

} // namespace

MovedLocations findMovedLocations(const SampleMoves& moves, const SamplePlan& plan, const Match& repaired) {
    MovedLocations moved;
    for (const std::shared_ptr<const FunctionMatch>& function : repaired.functions) {
        const SourceFunction* today =
            function->code ? moves.correspondence().after().find(sourceName(function->code->name).guid())
                           : nullptr;
        if (!today || function->weights.used() == 0)
            continue;
        for (const auto& [donor, move] : moves.donationsTo(*today))
            if (!plan.at(donor->symbol.guid).isHeldBack())
                for (const SampleLocation location : llvm::make_first_range(move.landings))
                    moved.emplace(donor->symbol.guid, location);
    }
    return moved;
}

FunctionMatch judgeAgain(const FunctionMatch& original, const SampleMove* move, const FunctionMatch* repaired,
                         const MovedLocations& movedAway, const SampleProfile& profile) {
    std::map<SampleLocation, LineMatch> used;
    if (repaired)
        for (const LineMatch& line : repaired->lines)
            if (line.state == State::Matched)
                used.emplace(line.recorded, line);

    FunctionMatch function = original;
    function.lines.clear();
    function.weights = {};
    const auto add = [&function](LineMatch line) {
        function.weights.add(line.state, line.count);
        function.lines.push_back(line);
    };
    for (LineMatch line : original.lines) {
        const std::optional<SampleLocation> landing = move ? move->landingOf(line.recorded) : line.recorded;
        const auto after = landing ? used.find(*landing) : used.end();
        const std::uint64_t taken = after == used.end() ? 0 : std::min(line.count, after->second.count);
        if (after != used.end())
            after->second.count -= taken;
        if (line.state == State::Matched) {
            line.state = isMisplaced(line, move, profile) ? State::Suspect : State::Matched;
            line.position = after == used.end() ? line.position : after->second.position;
            add(line);
            continue;
        }
        if (taken == 0 && movedAway.contains({original.guid, line.recorded})) {
            add({{}, line.recorded, State::Recovered, line.count});
            continue;
        }
        if (taken > 0)
            add({after->second.position, line.recorded, State::Recovered, taken});
        if (taken < line.count)
            add({line.position, line.recorded, line.state, line.count - taken, line.cause});
    }

    const Weights& weights = function.weights;
    const std::uint64_t mended = llvm::SaturatingAdd(weights[State::Recovered], weights[State::Suspect]);
    if (mended == 0)
        return original;
    if (original.state == State::Matched || mended >= weights.lost() - mended)
        function.state =
            weights[State::Recovered] >= weights[State::Suspect] ? State::Recovered : State::Suspect;
    if (repaired) {
        function.sites = recoveredSites(original, *repaired);
        function.code = repaired->code;
        function.position = repaired->position;
        function.blockCounts = repaired->blockCounts;
        function.edgeCounts = repaired->edgeCounts;
    }
    return function;
}

} // namespace pgolens
