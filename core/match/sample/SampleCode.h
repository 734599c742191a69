#pragma once

#include "core/match/Match.h"

namespace pgolens {

/// `symbol` without the suffixes that the sample loader drops under `policy`.
Name canonicalName(Name symbol, SuffixPolicy policy, const SampleProfile& profile);
/// The name by which the loader finds a function's profile.
Name sampleNameOf(const FunctionHead& function, const SampleProfile& profile);
/// The name by which a profile's call sites know a callee.
Name calleeNameOf(Name symbol, const SampleProfile& profile);

/// Where a profile has the samples of the code at `frame`. In a probe-based one that holds only for calls.
SampleLocation sampleLocationOf(const Function& function, const Location& frame,
                                const SampleProfile& profile);

/// What LLVM's salvage aligns: a call, or a block's probe.
struct Anchor {
    SampleLocation location;
    /// Empty for a block's probe, and `indirectCallee()` where there is no one callee.
    Name callee;
};

Name indirectCallee();

/// Sorted, with one for each location. Code that is already inlined counts as a call.
std::vector<Anchor> anchorsOf(const Function& function, const SampleProfile& profile);

/// A place in the code that has a location in sample profiles.
struct Place {
    enum class Kind : std::uint8_t {
        Call,
        IndirectCall,
        /// A call that the IR has already inlined.
        InlinedCall,
        /// Any other instruction or probe for which the loader reads a count.
        Sampled,
        /// A branch, phi or intrinsic, for which it reads none.
        Unsampled,
    };

    SampleLocation location;
    Kind kind = Kind::Sampled;
    /// As from `calleeNameOf`.
    Name callee;
    Position position;
    /// None within inlined code.
    BlockId block;
    SiteId site;

    bool isCall() const { return kind < Kind::Sampled; }
};

/// The places of a function's own body, as `sortPlaces` leaves them.
std::vector<Place> placesOf(const Function& function, const SampleProfile& profile);
/// Calls `visit` with the places of all code that is inlined into `function`, and with whose code it is.
void forEachInlinedPlace(const Function& function, const SampleProfile& profile,
                         llvm::function_ref<void(const Scope& owner, const Place& place)> visit);
/// Sorts by location, then by kind, and drops repetitions.
void sortPlaces(std::vector<Place>& places);

} // namespace pgolens
