#pragma once

#include "core/correspond/CodePairing.h"
#include "core/correspond/Correspondence.h"

#include <functional>

namespace pgolens {

struct PlacedCall {
    CallPlace place;
    /// 0 for an indirect call.
    Guid callee = 0;
    /// No old call to the same function is paired with it.
    bool isNew = true;
    /// The trained call in the source that it comes from, in whichever function that was.
    PointId origin;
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

/// A call of the trained code, as far as it is known.
struct TrainedCall {
    /// None if it was in a function that is no longer called on this way.
    std::optional<CallPlace> place;
    PointId point;
    Guid callee = 0;
};

/// Finds today's way from a caller to a callee of the trained code. Calls move into helpers, and libraries
/// gain and lose wrappers between releases. Profiles with inline trees or stacks must follow.
class CallRouter {
public:
    using CallsOf = std::function<std::vector<PlacedCall>(const SourceFunction&)>;
    CallRouter(const Correspondence& correspondence, CallsOf callsOf)
        : correspondence_(correspondence), callsOf_(std::move(callsOf)) {}

    /// The way from the function of `map` to today's `callee`, or to a function that has taken its place.
    /// Empty if there is no way.
    std::vector<Hop> route(const CallMap& map, const TrainedCall& trained, Guid callee) const;

private:
    using Goal = llvm::function_ref<bool(const PlacedCall&)>;
    std::vector<Hop> search(llvm::ArrayRef<PlacedCall> starts, Goal isGoal, unsigned depth,
                            PointId point) const;

    const Correspondence& correspondence_;
    CallsOf callsOf_;
};

/// The pairs of two functions' calls, as the origins of today's. It needs no code on the old side.
std::vector<Origin<SiteId>> pairCalls(const SourceFunction& before, const SourceFunction& after,
                                      const Correspondence& correspondence, const Pins& pins,
                                      std::vector<std::string>& unusedPins);
/// Names for a function's calls, for pins.
std::vector<std::string> callAnchors(const SourceFunction& function);

} // namespace pgolens
