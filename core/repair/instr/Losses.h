#pragma once

#include "core/correspond/Revisions.h"
#include "core/match/Match.h"

namespace pgolens {

/// Today's function for an instrumentation record.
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
};

/// The records that need repair, and today's functions that lack one.
struct Losses {
    Losses(const Match& match, const Program* baseline, const Revisions& revisions);

    std::vector<Loss> records;
    /// One for each name and hash that no record has.
    std::vector<FunctionRef> vacancies;
};

/// The baseline's function that a record was taken from; none if there is no such function.
FunctionRef trainedFunction(const Program* baseline, const InstrProfile& profile, const InstrRecord& record);

} // namespace pgolens
