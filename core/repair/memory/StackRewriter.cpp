#include "core/repair/memory/StackRewriter.h"

#include "core/correspond/Confidence.h"
#include "core/match/sample/FlatProfile.h"
#include "core/support/Format.h"

#include <set>

namespace pgolens {
namespace {

std::vector<PlacedCall> callsOf(const SourceFunction& function, const Correspondence& correspondence) {
    std::vector<PlacedCall> calls;
    for (const auto [call, origin] :
         llvm::zip_equal(function.calls, correspondence.pointsOfCalls(function, Revision::Today)))
        calls.push_back({call.place, call.callee, true, origin});
    return calls;
}

bool hasMovedCall(const SourceFunction& before, const SourceFunction& after, const Renames& renames) {
    std::set<std::pair<CallPlace, Guid>> present;
    std::set<CallPlace> places;
    std::set<Guid> callees;
    bool hasColumns = false;
    for (const SourceCall& call : after.calls) {
        present.emplace(call.place, call.callee);
        places.insert(call.place);
        callees.insert(call.callee);
        hasColumns |= call.place.column != 0;
    }
    return llvm::any_of(before.calls, [&](const SourceCall& call) {
        const Guid callee = renames.current(call.callee);
        if (present.contains({call.place, callee}))
            return false;
        if (before.host)
            return true;
        // The rest is what a profile tells. Even in a fresh one, calls that the compiler merged have lost
        // their place, and an indirect call or an alias names another callee than the code does.
        if ((hasColumns && call.place.column == 0) || isNegative({call.place.offset}))
            return false;
        return !places.contains(call.place) ||
               (callee != 0 && callees.contains(callee) && !present.contains({call.place, 0}));
    });
}

FrameMove makeMove(const SourceFunction& before, const SourceFunction& after,
                   const Correspondence& correspondence, const Pins& pins) {
    FrameMove move = {{callsOf(after, correspondence)}};
    move.keepsPlaces = pins.empty() && !hasMovedCall(before, after, correspondence.renames());
    if (move.keepsPlaces) {
        move.evidence = "its calls are where they were";
        return move;
    }
    double confidences = 0;
    const std::vector<Origin<SiteId>> origins =
        pairCalls(before, after, correspondence, pins, move.unusedPins);
    for (const auto [index, origin, call] : llvm::enumerate(origins, move.calls.calls)) {
        if (!origin.id)
            continue;
        const SourceCall& old = before.calls[origin.id.index()];
        move.calls.moves.emplace(old.place, index);
        call.isNew = origin.reason == Reason::SameOrder && old.callee != 0;
        confidences += origin.confidence;
    }
    move.confidence = confidence::function.at(
        confidences / static_cast<double>(std::max<std::size_t>(before.calls.size(), 1)));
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
                                   hop.place.column, index == 0 ? stack_[caller].isInlined : true});
            if (end == 0)
                return MemStack(frames_.rbegin(), frames_.rend());
            caller = end - 1;
            today = way.empty() || plan_.at(stack_[caller].function).isHeldBack()
                        ? todayOf(stack_[caller].function)
                        : way.back().callee;
        }
    }

private:
    Guid todayOf(Guid function) const {
        const FrameStep& step = plan_.at(function);
        return step.after && !step.isHeldBack() ? step.after->guid : function;
    }

    const FrameMove* moveOf(Guid function, Guid today) const {
        const FrameStep& step = plan_.at(function);
        const SourceFunction* after = rewriter_.correspondence_.after().find(today);
        if (step.isHeldBack() || !after)
            return nullptr;
        return after == step.after ? step.move : rewriter_.moveOnto(function, *after, {});
    }

    /// What frame `index` called. For the innermost that is known only from a baseline; 0 if it is unknown.
    Guid calleeOf(std::size_t index) const {
        if (index > 0)
            return stack_[index - 1].function;
        const SourceFunction* leaf = rewriter_.correspondence_.before().find(stack_.front().function);
        if (leaf)
            for (const SourceCall& call : leaf->calls)
                if (call.place.offset == stack_.front().lineOffset &&
                    call.place.column == stack_.front().column)
                    return call.callee;
        return 0;
    }

    /// Where the call of frame `index` is in the trained source.
    PointId pointOf(std::size_t index) const {
        const MemFrame& frame = stack_[index];
        const Correspondence& correspondence = rewriter_.correspondence_;
        const SourceFunction* function = correspondence.before().find(frame.function);
        const Scope* scope = function && correspondence.source() ? scopeOf(*function) : nullptr;
        return scope ? correspondence.source()->pointAt(*scope, scope->line + frame.lineOffset, frame.column,
                                                        Revision::Trained)
                     : PointId();
    }

    /// The calls from `today`, which was frame `caller`, to the callee of the frame that the result names.
    /// That is a frame further in where the functions between are no longer called.
    std::pair<std::vector<Hop>, std::size_t> findWay(std::size_t caller, Guid today) const {
        const CallPlace from = {stack_[caller].lineOffset, stack_[caller].column};
        const FrameMove* move = moveOf(stack_[caller].function, today);
        const auto goalOf = [&](std::size_t index) {
            return index > 0 ? todayOf(calleeOf(index))
                             : rewriter_.correspondence_.renames().current(calleeOf(index));
        };
        if (!move || move->keepsPlaces)
            return {{{from, goalOf(caller)}}, caller};
        for (std::size_t end = caller + 1; end-- > caller - std::min(caller, mostLostWrappers);) {
            std::vector<Hop> way = rewriter_.router_.route(
                move->calls,
                {end == caller ? std::optional(from) : std::nullopt, pointOf(end), calleeOf(end)},
                goalOf(end));
            if (!way.empty())
                return {std::move(way), end};
        }
        return {{}, caller};
    }

    /// As many as the router lets a call gain.
    static constexpr std::size_t mostLostWrappers = 4;

    const StackRewriter& rewriter_;
    const MemStack& stack_;
    const FramePlan& plan_;
    /// Outermost first.
    MemStack frames_;
};

StackRewriter::StackRewriter(const Correspondence& correspondence)
    : correspondence_(correspondence),
      router_(correspondence, [&correspondence](const SourceFunction& function) {
          return callsOf(function, correspondence);
      }) {}

const FrameMove* StackRewriter::moveOnto(Guid before, const SourceFunction& after, const Pins& pins) const {
    const SourceFunction* old = correspondence_.before().find(before);
    if (!old || old->calls.empty() || !after.host)
        return nullptr;
    return &moves_.get({before, after.guid, pins},
                       [&] { return makeMove(*old, after, correspondence_, pins); });
}

MemStack StackRewriter::rewrite(const MemStack& stack, const FramePlan& plan) const {
    return stack.empty() ? stack : Walk(*this, stack, plan).run().value_or(stack);
}

} // namespace pgolens
