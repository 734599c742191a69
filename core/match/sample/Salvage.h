#pragma once

#include "core/match/sample/SampleIndex.h"
#include "core/program/Unit.h"

#include <llvm/ADT/DenseMap.h>

#include <map>
#include <unordered_map>
#include <unordered_set>

namespace pgolens {

/// From locations of the code to those of the profile. A location without an entry keeps its value.
struct LocationMap {
    std::map<SampleLocation, SampleLocation> moved;

    SampleLocation operator()(SampleLocation location) const {
        const auto found = moved.find(location);
        return found == moved.end() ? location : found->second;
    }
};

/// How a call site of the profile fares in LLVM's own figures.
enum class AnchorState : std::uint8_t { Matched, Recovered, Mismatched };

/// What LLVM's stale-profile matcher does in one unit, quirks included.
struct Salvage {
    /// Whether the unit's options have `-salvage-stale-profile` and `-salvage-unused-profile` on.
    bool movesLocations = false;
    bool findsRenames = false;

    /// By the GUID of a function's `calleeNameOf`. The maps are made even where salvage is off.
    std::unordered_map<Guid, LocationMap> maps;
    std::unordered_map<Guid, std::map<SampleLocation, AnchorState>> anchors;
    /// Those with more than `mostAlignedCalls`.
    std::unordered_set<Guid> unaligned;
    /// From the `calleeNameOf` each function that was found to be renamed, to its name in the profile.
    llvm::DenseMap<Name, Name> renames;
    /// The checksums of the unit's probe descriptors.
    std::unordered_map<Guid, std::uint64_t> checksums;
};

Salvage runSalvage(const Unit& unit, const SampleIndex& index);

} // namespace pgolens
