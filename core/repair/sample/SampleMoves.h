#pragma once

#include "core/correspond/BaselineCheck.h"
#include "core/repair/Plan.h"
#include "core/repair/sample/SampleMove.h"
#include "core/support/Memo.h"

#include <tuple>
#include <unordered_set>
#include <vector>

namespace pgolens {

/// A call's place, and its callee.
using CallKey = std::pair<CallPlace, Guid>;
/// A call that training did not make, and its block.
using NewCall = std::pair<CallKey, BlockId>;

/// What a sample repair keeps between one set of decisions and the next. Safe to use from several threads.
class SampleMoves {
public:
    /// `baseline` may be null.
    SampleMoves(const Match& match, const Program* baseline, const BaselineMisfits& misfits,
                const Correspondence& correspondence);

    const SampleProfile& profile() const { return profile_; }
    const Program& program() const { return program_; }
    const FlatProfile& flat() const { return flat_; }
    const Correspondence& correspondence() const { return correspondence_; }
    const CallRouter& router() const { return router_; }

    /// The GUID under which the call graphs have a function of the profile.
    static Guid sourceGuidOf(Symbol symbol) {
        return symbol.name.empty() ? symbol.guid : sourceName(symbol.name).guid();
    }
    /// The name under which the loader looks for a function.
    Symbol symbolFor(const SourceFunction& function) const;
    const std::vector<Place>& placesOf(const Function& function) const;
    /// The calls of one of today's functions, all marked as new.
    const std::vector<PlacedCall>& callsOf(const SourceFunction& function) const;
    /// The direct calls among a function's `places` that its trained version did not make; all of them
    /// without a `move`.
    std::vector<NewCall> newCallsOf(llvm::ArrayRef<Place> places, const SampleMove* move) const;
    /// How often training entered the functions that `calls` call: see `BlockEvidence::limit`.
    std::vector<std::pair<BlockId, std::uint64_t>> limitsOf(llvm::ArrayRef<NewCall> calls) const;

    /// `after` must have a definition, and `before` must be in the profile.
    const SampleMove& moveOnto(Symbol before, const SourceFunction& after, const Pins& pins) const;
    /// For each other function of the profile from which code has moved into `after`: its samples and that
    /// move.
    using Donation = std::pair<const FlatFunction*, SampleMove>;
    const std::vector<Donation>& donationsTo(const SourceFunction& after) const;
    /// Where a call of the profile is in the trained source; none if it has no counterpart.
    PointId pointOfCall(Symbol caller, SampleLocation location, Symbol callee) const;

private:
    /// None if the baseline lacks the function, or has it in another version than the one that was sampled.
    FunctionRef trainedCodeOf(const FlatFunction& samples) const;

    const SampleProfile& profile_;
    const Program& program_;
    const Program* baseline_;
    std::unordered_set<Guid> misfits_;
    FlatProfile flat_;
    const Correspondence& correspondence_;
    CallRouter router_;
    Memo<const Function*, std::vector<Place>> places_;
    Memo<Guid, std::vector<PlacedCall>> calls_;
    Memo<Guid, std::vector<PlacedCall>> trainedCalls_;
    Memo<std::tuple<Guid, Guid, Pins>, SampleMove> moves_;
    Memo<Guid, std::vector<Donation>> donations_;
};

using SampleStep = PlannedMove<SampleMove>;
/// It has every function that has a record or is a call's target.
using SamplePlan = Plan<SampleMove>;

} // namespace pgolens
