#pragma once

#include "core/correspond/CallRouting.h"
#include "core/correspond/Revisions.h"
#include "core/profile/MemProfile.h"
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

/// What is to become of the frames in one function.
struct FrameStep {
    /// Today's function; null if there is none.
    const Outline* after = nullptr;
    /// Null where either side's calls are unknown.
    const FrameMove* move = nullptr;
    double confidence = 0;
    std::string evidence;
    /// The user, or the lack of confidence, keeps them as they are.
    bool isHeldBack = false;
};

/// By old GUID. It has every function of every frame, and every recorded callee.
using FramePlan = std::unordered_map<Guid, FrameStep>;

/// Puts MemProf's stacks into today's functions, lines and columns.
class StackRewriter {
public:
    explicit StackRewriter(const Revisions& revisions);

    /// Null if the calls of either function are unknown.
    const FrameMove* moveOnto(Guid before, const Outline& after, const Pins& pins) const;
    /// Today's frames for `stack`; the stack itself if its innermost call cannot be found.
    MemStack rewrite(const MemStack& stack, const FramePlan& plan) const;

private:
    class Walk;

    const Revisions& revisions_;
    CallRouter router_;
    Memo<std::tuple<Guid, Guid, Pins>, FrameMove> moves_;
};

} // namespace pgolens
