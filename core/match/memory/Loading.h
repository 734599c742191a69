#pragma once

#include "core/match/memory/RecordFit.h"

namespace pgolens {

/// One definition, with what it takes from its record.
struct LoadedCopy {
    FunctionRef code;
    const MemRecord* record = nullptr;
    /// Whether its unit has `-memprof-salvage-stale-profile`.
    bool isUndrifted = false;
    std::vector<CallFit> plain;
    std::vector<CallFit> undrifted;

    const std::vector<CallFit>& fits() const { return isUndrifted ? undrifted : plain; }
};

/// Under which settings of undrifting some definition takes a context or a call site.
struct Taken {
    bool asGiven = false;
    bool plain = false;
    bool undrifted = false;
    /// The first function that takes it as given.
    Guid by = 0;
};

/// What the MemProf loader does in all units.
struct Loading {
    /// For each record that has a definition, the one that takes the most.
    std::map<Guid, LoadedCopy> copies;
    /// By the `contextIdOf` their stacks.
    std::unordered_map<std::uint64_t, Taken> contexts;
    std::unordered_map<std::uint64_t, Taken> callSites;
};

/// Clang's pipeline has none at -O0.
bool hasMemProfLoader(const Unit& unit);

Loading loadEverywhere(const MemProfile& profile, const Program& program, const MatchOptions& options,
                       Job& job);

/// Takes the unit's own thresholds where `options` has the defaults.
void adoptThresholds(MatchOptions& options, const Unit& unit);

} // namespace pgolens
