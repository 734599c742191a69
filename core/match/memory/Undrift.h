#pragma once

#include "core/match/Alignment.h"
#include "core/match/memory/RecordFit.h"

namespace pgolens {

/// What `-memprof-salvage-stale-profile` does: it aligns each function's calls in the profile with those in a
/// unit.
class Undrifter {
public:
    explicit Undrifter(const MemProfile& profile);

    /// Safe to call from several threads.
    UndriftMap mapFor(const Unit& unit) const;

private:
    /// By caller. An allocator is callee 0.
    std::unordered_map<Guid, CallList<MemFrame, Guid>> recorded_;
};

} // namespace pgolens
