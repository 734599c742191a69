#pragma once

#include "core/correspond/CallRouting.h"
#include "core/match/sample/FlatProfile.h"
#include "core/match/sample/SampleCode.h"

namespace pgolens {

/// How the samples of one trained function go onto one of today's. It serves all instances of the function.
struct SampleMove {
    /// One location of today's code in one block.
    struct Slot {
        SampleLocation location;
        BlockId block;
        /// The old location whose samples it takes; none for new code.
        std::optional<SampleLocation> source;
        /// Whether the loader reads a count here.
        bool isSampled = true;
    };

    /// None without a baseline.
    FunctionRef before;
    FunctionRef after;
    /// Nothing in the function moved, so its samples and calls stay where they are.
    bool keepsLocations = false;
    std::optional<CodePairing> pairing;
    /// The places of `before`.
    std::vector<Place> oldPlaces;
    std::vector<Slot> slots;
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
                      const SampleProfile& profile, const Renames& renames, const Pins& pins);

/// Without it: calls are aligned, and the lines between them shifted to where they fit best.
SampleMove moveByCalls(FunctionRef after, const FlatFunction& samples, const SampleProfile& profile,
                       const Renames& renames, const Pins& pins);

/// The calls of a function's own body, all marked as new.
std::vector<PlacedCall> callsAmong(llvm::ArrayRef<Place> places);

/// The calls that the profile has and those that the code has, with sample locations for lines and columns.
Outline callOutline(const FlatFunction& samples);
Outline callOutline(llvm::ArrayRef<PlacedCall> calls);

/// The heaviest sample of each block; none for a block without a known location.
std::vector<std::optional<std::uint64_t>>
blockSamples(const Function& function, llvm::ArrayRef<Place> places,
             llvm::function_ref<std::optional<std::uint64_t>(SampleLocation)> samplesAt);

/// The same over all instances of a function, with 0 for what is unknown.
std::vector<std::uint64_t> samplesByBlock(const Function& function, const FlatFunction& samples,
                                          const SampleProfile& profile);

} // namespace pgolens
