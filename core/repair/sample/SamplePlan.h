#pragma once

#include "core/correspond/Revisions.h"
#include "core/repair/sample/SampleMove.h"
#include "core/support/Memo.h"

namespace pgolens {

/// What a sample repair keeps between one set of decisions and the next.
class SampleMoves {
public:
    SampleMoves(const SampleProfile& profile, const Revisions& revisions);

    const SampleProfile& profile() const { return profile_; }
    const FlatProfile& flat() const { return flat_; }
    const Revisions& revisions() const { return revisions_; }
    const CallRouter& router() const { return router_; }

    /// The GUID under which the outlines have a function of the profile.
    static Guid outlineOf(Symbol symbol) {
        return symbol.name.empty() ? symbol.guid : sourceName(symbol.name).guid();
    }
    /// The name under which the loader looks for one of today's functions.
    Symbol symbolFor(const Outline& function) const;
    /// `after` must have a definition.
    const SampleMove& moveOnto(Symbol before, const Outline& after, const Pins& pins) const;
    /// `moveBody`, which is costly where it infers.
    const std::vector<BodySample>& bodyOf(const SampleRecord& record, const SampleMove& move) const;

private:
    const SampleProfile& profile_;
    FlatProfile flat_;
    const Revisions& revisions_;
    CallRouter router_;
    Memo<Guid, std::vector<PlacedCall>> calls_;
    Memo<std::tuple<Guid, Guid, Pins>, SampleMove> moves_;
    Memo<std::pair<const SampleRecord*, const SampleMove*>, std::vector<BodySample>> bodies_;
};

/// What is to become of one function of the profile.
struct SampleStep {
    /// Today's function; null if there is none.
    const Outline* after = nullptr;
    /// Null where today's code has no body for it.
    const SampleMove* move = nullptr;
    double confidence = 0;
    std::string evidence;
    /// The user, or the lack of confidence, keeps it as it is.
    bool isHeldBack = false;
};

/// By the GUID in the profile. It has every function that has a record or is a call's target.
using SamplePlan = std::unordered_map<Guid, SampleStep>;

} // namespace pgolens
