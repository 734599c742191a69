#include "core/repair/memory/StackRewriter.h"

#include "core/match/sample/FlatProfile.h"
#include "core/support/Format.h"

#include <set>

namespace pgolens {
namespace {

CallPlace placeOfCall(const OutlineCall& call) {
    return {call.lineOffset, call.column};
}

std::vector<PlacedCall> callsOf(const Outline& function) {
    std::vector<PlacedCall> calls;
    for (const OutlineCall& call : function.calls)
        calls.push_back({placeOfCall(call), call.callee});
    return calls;
}

bool hasMovedCall(const Outline& before, const Outline& after, const Renames& renames) {
    std::set<std::pair<CallPlace, Guid>> present;
    std::set<CallPlace> places;
    std::set<Guid> callees;
    bool hasColumns = false;
    for (const OutlineCall& call : after.calls) {
        present.emplace(placeOfCall(call), call.callee);
        places.insert(placeOfCall(call));
        callees.insert(call.callee);
        hasColumns |= call.column != 0;
    }
    return llvm::any_of(before.calls, [&](const OutlineCall& call) {
        const Guid callee = renames.current(call.callee);
        if (present.contains({placeOfCall(call), callee}))
            return false;
        if (before.host)
            return true;
        // The rest is what a profile tells. Even in a fresh one, calls that the compiler merged have lost
        // their place, and an indirect call or an alias names another callee than the code does.
        if ((hasColumns && call.column == 0) || isNegative(placeOfCall(call)))
            return false;
        return !places.contains(placeOfCall(call)) ||
               (callee != 0 && callees.contains(callee) && !present.contains({placeOfCall(call), 0}));
    });
}

FrameMove makeMove(const Outline& before, const Outline& after, const Renames& renames, const Pins& pins) {
    FrameMove move = {{callsOf(after)}};
    move.keepsPlaces = pins.empty() && !hasMovedCall(before, after, renames);
    if (move.keepsPlaces) {
        move.evidence = "its calls are where they were";
        return move;
    }
    double confidences = 0;
    const std::vector<Origin<SiteId>> origins = pairCalls(before, after, renames, pins, move.unusedPins);
    for (const auto [index, origin, call] : llvm::enumerate(origins, move.calls.calls)) {
        if (!origin.id)
            continue;
        const OutlineCall& old = before.calls[origin.id.index()];
        move.calls.moves.emplace(placeOfCall(old), index);
        call.isNew = origin.reason == Reason::SameOrder && old.callee != 0;
        confidences += origin.confidence;
    }
    move.confidence =
        0.4 + 0.6 * confidences / static_cast<double>(std::max<std::size_t>(before.calls.size(), 1));
    move.evidence =
        formatCount(move.calls.moves.size()) + " of " + formatAmount(before.calls.size(), "call") + " paired";
    return move;
}

} // namespace

/// Follows one stack from its outermost frame inwards.
class StackRewriter::Walk {
public:
    Walk(const StackRewriter& rewriter, const MemStack& stack, const FramePlan& plan)
        : rewriter_(rewriter), stack_(stack), plan_(plan) {}

    std::optional<MemStack> run() {
        std::size_t caller = stack_.size() - 1;
        Guid today = todayOf(stack_[caller].function);
        while (true) {
            const auto [way, end] = findWay(caller, today);
            if (way.empty() && caller == 0)
                return std::nullopt;
            // A call that is gone keeps its frame: the frames within it still tell contexts apart.
            if (way.empty())
                frames_.push_back(
                    {today, stack_[caller].lineOffset, stack_[caller].column, stack_[caller].isInlined});
            for (const auto [index, hop] : llvm::enumerate(way))
                frames_.push_back({index == 0 ? today : way[index - 1].callee, hop.place.offset,
                                   hop.place.discriminator, index == 0 ? stack_[caller].isInlined : true});
            if (end == 0)
                return MemStack(frames_.rbegin(), frames_.rend());
            caller = end - 1;
            today = way.empty() || plan_.at(stack_[caller].function).isHeldBack
                        ? todayOf(stack_[caller].function)
                        : way.back().callee;
        }
    }

private:
    Guid todayOf(Guid function) const {
        const FrameStep& step = plan_.at(function);
        return step.after && !step.isHeldBack ? step.after->guid : function;
    }

    const FrameMove* moveOf(Guid function, Guid today) const {
        const FrameStep& step = plan_.at(function);
        const Outline* after = rewriter_.revisions_.after().find(today);
        if (step.isHeldBack || !after)
            return nullptr;
        return after == step.after ? step.move : rewriter_.moveOnto(function, *after, {});
    }

    /// What frame `index` called. For the innermost that is known only from a baseline; 0 if it is unknown.
    Guid calleeOf(std::size_t index) const {
        if (index > 0)
            return stack_[index - 1].function;
        const Outline* leaf = rewriter_.revisions_.before().find(stack_.front().function);
        if (leaf)
            for (const OutlineCall& call : leaf->calls)
                if (call.lineOffset == stack_.front().lineOffset && call.column == stack_.front().column)
                    return call.callee;
        return 0;
    }

    /// The calls from `today`, which was frame `caller`, to the callee of the frame that the result names.
    /// That is a frame further in where the functions between are no longer called.
    std::pair<std::vector<Hop>, std::size_t> findWay(std::size_t caller, Guid today) const {
        const CallPlace from = {stack_[caller].lineOffset, stack_[caller].column};
        const FrameMove* move = moveOf(stack_[caller].function, today);
        const auto goalOf = [&](std::size_t index) {
            return index > 0 ? todayOf(calleeOf(index))
                             : rewriter_.revisions_.renames().current(calleeOf(index));
        };
        if (!move || move->keepsPlaces)
            return {{{from, goalOf(caller)}}, caller};
        for (std::size_t end = caller + 1; end-- > caller - std::min(caller, mostLostLayers);) {
            std::vector<Hop> way = rewriter_.router_.route(
                move->calls, end == caller ? std::optional(from) : std::nullopt, calleeOf(end), goalOf(end));
            if (!way.empty())
                return {std::move(way), end};
        }
        return {{}, caller};
    }

    static constexpr std::size_t mostLostLayers = 4;

    const StackRewriter& rewriter_;
    const MemStack& stack_;
    const FramePlan& plan_;
    /// Outermost first.
    MemStack frames_;
};

StackRewriter::StackRewriter(const Revisions& revisions)
    : revisions_(revisions), router_(revisions.before(), revisions.after(), revisions.renames(), callsOf) {}

const FrameMove* StackRewriter::moveOnto(Guid before, const Outline& after, const Pins& pins) const {
    const Outline* old = revisions_.before().find(before);
    if (!old || old->calls.empty() || !after.host)
        return nullptr;
    return &moves_.get({before, after.guid, pins},
                       [&] { return makeMove(*old, after, revisions_.renames(), pins); });
}

MemStack StackRewriter::rewrite(const MemStack& stack, const FramePlan& plan) const {
    return stack.empty() ? stack : Walk(*this, stack, plan).run().value_or(stack);
}

} // namespace pgolens
