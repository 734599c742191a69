#pragma once

#include "core/correspond/CallRouting.h"
#include "core/correspond/Correspondence.h"
#include "core/profile/MemProfile.h"
#include "core/repair/Plan.h"
#include "core/support/Memo.h"

namespace pgolens {

/// Where the calls of one trained function are in one of today's.
struct FrameMove {
    CallMap calls;
    /// No call moved or changed its callee.
    bool keepsPlaces = false;
    double confidence = 1;
    std::string evidence;
    std::vector<std::string> unusedPins;
};

using FrameStep = PlannedMove<FrameMove>;
/// It has every function of every frame, and every recorded callee.
using FramePlan = Plan<FrameMove>;

/// Puts MemProf's stacks into today's functions, lines and columns.
class StackRewriter {
public:
    explicit StackRewriter(const Correspondence& correspondence);

    /// Null if the calls of either function are unknown.
    const FrameMove* moveOnto(Guid before, const SourceFunction& after, const Pins& pins) const;
    /// Today's frames for `stack`; the stack itself if its innermost call cannot be found.
    MemStack rewrite(const MemStack& stack, const FramePlan& plan) const;

private:
    class Walk;

    const Correspondence& correspondence_;
    CallRouter router_;
    Memo<std::tuple<Guid, Guid, Pins>, FrameMove> moves_;
};

} // namespace pgolens
