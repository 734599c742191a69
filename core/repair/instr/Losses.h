#pragma once

#include "core/correspond/Correspondence.h"
#include "core/correspond/Departures.h"
#include "core/match/Match.h"

#include <string>
#include <vector>

namespace pgolens {

/// Today's definition for an instrumentation record.
struct Placement {
    /// None if there is no place for it.
    FunctionRef code;
    /// That this is the right function.
    double confidence = 0;
    std::string evidence;
};

/// A record that the compiler drops, or that may land on changed code.
struct Loss {
    FunctionId id;
    /// The function that it was taken from; none without a baseline.
    FunctionRef before;
    Placement placement;
    /// Every unit that had that function is given today, or is deleted. Otherwise one may still need the
    /// record.
    bool isAccountedFor = false;
};

/// The records that need repair, and today's functions that lack one.
struct Losses {
    /// `baseline` and `departures` may be null.
    Losses(const Match& match, const Program* baseline, const Departures* departures,
           const Correspondence& correspondence, const Job& job);

    /// In the order of their ids.
    std::vector<Loss> records;
    /// One for each name and hash that has no record of its own.
    std::vector<FunctionRef> unprofiled;
};

/// Of the baseline's functions that a record fits; none if there is none.
FunctionRef firstTrainedFunction(const Program& baseline, const InstrProfile& profile,
                                 const InstrRecord& record);

} // namespace pgolens
