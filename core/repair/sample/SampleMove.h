#pragma once

#include "core/correspond/CallRouting.h"
#include "core/match/sample/FlatProfile.h"
#include "core/match/sample/SampleCode.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace pgolens {

/// How the samples of one trained function go onto one of today's. It serves all instances of the function.
struct SampleMove {
    /// None without a baseline.
    FunctionRef before;
    FunctionRef after;
    /// Nothing in the function moved, so its samples and calls stay where they are.
    bool keepsLocations = false;
    /// `after` is not what `before` has become, but has some of its code.
    bool isToOtherFunction = false;

    /// Null without a baseline, and for the many functions that keep their locations.
    std::shared_ptr<const CodePairing> pairing;
    /// The places of `before`.
    std::vector<Place> oldPlaces;
    /// For each of today's locations in each of its blocks, the old location whose samples it takes. Without
    /// `pairing` the block is none.
    std::map<std::pair<SampleLocation, BlockId>, SampleLocation> sources;
    /// From old locations to today's.
    std::map<SampleLocation, SampleLocation> landings;
    CallMap calls;

    double confidence = 1;
    std::string evidence;
    std::vector<std::string> unusedPins;

    /// None if the code there is gone.
    std::optional<SampleLocation> landingOf(SampleLocation old) const;
};

/// With the trained function's code: through the pairs of blocks, instructions and calls.
SampleMove moveByCode(FunctionRef before, FunctionRef after, const FlatFunction& samples,
                      const SampleProfile& profile, const Correspondence& correspondence, const Pins& pins);
/// The same for the code that has moved from `before` into another function.
SampleMove moveToOtherFunction(FunctionRef before, FunctionRef after, const SampleProfile& profile,
                               const Correspondence& correspondence);
/// Without it: calls are aligned, and the lines between them shifted to where they fit best.
SampleMove moveByCalls(FunctionRef after, const FlatFunction& samples, const SampleProfile& profile,
                       const Correspondence& correspondence, const Pins& pins);

/// The calls among a function's places, all marked as new. `tags` are those of its locations, and may be
/// empty.
std::vector<PlacedCall> callsAmong(const Function& function, llvm::ArrayRef<Place> places,
                                   llvm::ArrayRef<SourceTag> tags = {});

/// The calls that the profile has, and those that the code has, in the form in which calls are paired.
SourceFunction callsAsFunction(const FlatFunction& samples);
SourceFunction callsAsFunction(llvm::ArrayRef<PlacedCall> calls);

} // namespace pgolens
