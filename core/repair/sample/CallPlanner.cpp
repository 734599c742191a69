#include "core/repair/sample/CallPlanner.h"

#include "core/match/sample/SampleCode.h"

#include <llvm/ADT/STLExtras.h>

namespace pgolens {

const SourceFunction* CallPlanner::todayOf(Symbol symbol) const {
    const SampleStep& step = stepOf(symbol);
    return step.action == Action::Move ? step.after : nullptr;
}

const SourceFunction* CallPlanner::endOf(llvm::ArrayRef<Hop> way, Symbol callee) const {
    return stepOf(callee).isHeldBack() ? nullptr : moves_.correspondence().after().find(way.back().callee);
}

Symbol CallPlanner::nameOf(Symbol old, const SourceFunction* today) const {
    if (!today || today->guid == old.guid)
        return old;
    if (today->guid != SampleMoves::sourceGuidOf(old))
        return moves_.symbolFor(*today);
    // The loader drops suffixes such as ".llvm.N" from the names in the code, but not from those in a
    // profile.
    return Symbol::of(calleeNameOf(old.name, moves_.profile()));
}

const SampleMove* CallPlanner::moveOf(Symbol old, const SourceFunction* today) const {
    if (!today || !today->definition())
        return nullptr;
    const SampleMove* move =
        today == stepOf(old).after ? stepOf(old).move : &moves_.moveOnto(old, *today, {});
    return move && !move->keepsLocations ? move : nullptr;
}

std::vector<Hop> CallPlanner::wayTo(Symbol caller, SampleLocation from, Symbol callee, const SampleMove* move,
                                    bool isDirect) const {
    // A callee that is held back keeps its name and its samples, but its call moves with the caller's code.
    const SourceFunction* today = stepOf(callee).after;
    const Guid trained = SampleMoves::sourceGuidOf(callee);
    const Guid guid = today ? today->guid : moves_.correspondence().renames().current(trained);
    if (!move)
        return isDirect ? std::vector<Hop>{{CallPlace::of(from), guid}} : std::vector<Hop>();
    const CallPlace place = CallPlace::of(loadedLocation(from, moves_.profile()));
    return moves_.router().route(
        move->calls,
        {isDirect ? std::optional(place) : std::nullopt, moves_.pointOfCall(caller, from, callee), trained},
        guid);
}

void CallPlanner::addCalls(const SampleRecord& record, const SampleMove* move, bool isDirect,
                           RoutedCalls& routed) const {
    for (const BodySample& sample : record.body)
        for (const SymbolCount& target : sample.targets)
            if (std::vector<Hop> way = wayTo(record.function, sample.location, target.symbol, move, isDirect);
                !way.empty())
                routed.calls.push_back({std::move(way), nullptr, target, sample.count});
    for (const SampleRecord& inlinee : record.inlinees) {
        if (std::vector<Hop> way = wayTo(record.function, inlinee.callSite, inlinee.function, move, isDirect);
            !way.empty()) {
            routed.calls.push_back({std::move(way), &inlinee});
        } else if (todayOf(inlinee.function) &&
                   moves_.pointOfCall(record.function, inlinee.callSite, inlinee.function)) {
            routed.detached.push_back(&inlinee);
        } else {
            routed.dissolved.push_back(&inlinee);
            addCalls(inlinee, move, /*isDirect=*/false, routed);
        }
    }
}

RoutedCalls CallPlanner::route(const SampleRecord& record, const SampleMove* move) const {
    RoutedCalls routed;
    addCalls(record, move, /*isDirect=*/true, routed);
    return routed;
}

const SourceFunction* CallPlanner::routeContext(const SampleRecord& record,
                                                std::vector<ContextFrame>& callers) const {
    Symbol caller = record.callers.empty() ? record.function : record.callers.front().function;
    const SourceFunction* today = todayOf(caller);
    bool isDirect = true;
    for (const auto [index, frame] : llvm::enumerate(record.callers)) {
        const bool isLast = index + 1 == record.callers.size();
        const Symbol callee = isLast ? record.function : record.callers[index + 1].function;
        const std::vector<Hop> way =
            wayTo(frame.function, frame.callSite, callee, moveOf(caller, today), isDirect);
        isDirect = !way.empty();
        if (way.empty() && isLast) {
            // Without its callers, a context still describes its function.
            callers.clear();
            return todayOf(callee);
        }
        if (way.empty())
            continue;
        Symbol from = nameOf(caller, today);
        for (const Hop& hop : way) {
            callers.push_back({from, hop.place.sampleLocation()});
            if (const SourceFunction* next = moves_.correspondence().after().find(hop.callee))
                from = moves_.symbolFor(*next);
        }
        caller = callee;
        today = endOf(way, callee);
    }
    return today;
}

} // namespace pgolens
