#pragma once

#include "core/correspond/CodePairing.h"
#include "core/correspond/Renames.h"

#include <functional>

namespace pgolens {

/// Where a profile puts a call: a sample location, or for MemProf a line offset and a column.
using CallPlace = SampleLocation;

struct PlacedCall {
    CallPlace place;
    /// 0 for an indirect call.
    Guid callee = 0;
    /// No old call to the same function is paired with it.
    bool isNew = true;
};

/// The calls of today's function, and where those of the trained one went.
struct CallMap {
    std::vector<PlacedCall> calls;
    /// From an old call's place to indices of `calls`. Several calls can share a place.
    std::multimap<CallPlace, std::uint32_t> moves;
};

/// One call on the way from a function to a callee.
struct Hop {
    CallPlace place;
    Guid callee = 0;
};

/// Finds today's way from a caller to a callee of the trained code. Libraries gain and lose layers of small
/// functions between releases, and profiles with inline trees or stacks must follow.
class CallRouter {
public:
    using CallsOf = std::function<std::vector<PlacedCall>(const Outline&)>;

    CallRouter(const Outlines& before, const Outlines& after, const Renames& renames, CallsOf callsOf)
        : before_(before), after_(after), renames_(renames), callsOf_(std::move(callsOf)) {}

    /// The way from the function of `map` to `callee`, which was `oldCallee`, or to a function that has taken
    /// its place. `from` is the old call's place, if it was in this function. Empty if there is no way.
    std::vector<Hop> route(const CallMap& map, std::optional<CallPlace> from, Guid oldCallee,
                           Guid callee) const;

private:
    using Goal = llvm::function_ref<bool(Guid)>;
    std::vector<Hop> search(llvm::ArrayRef<PlacedCall> starts, Goal isGoal, unsigned depth) const;

    const Outlines& before_;
    const Outlines& after_;
    const Renames& renames_;
    CallsOf callsOf_;
};

/// The pairs of two outlines' calls, as the origins of today's. It needs no code on the old side.
std::vector<Origin<SiteId>> pairCalls(const Outline& before, const Outline& after, const Renames& renames,
                                      const Pins& pins, std::vector<std::string>& unusedPins);

/// Names for an outline's calls, for pins.
std::vector<std::string> callAnchors(const Outline& outline);

} // namespace pgolens
