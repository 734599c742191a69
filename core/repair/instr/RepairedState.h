#pragma once

#include "core/repair/Recovery.h"
#include "core/repair/instr/RecordMaker.h"

namespace pgolens {

/// `original` with the counts that a made record has, which `counted` is the match of.
FunctionMatch withCountsOf(const FunctionMatch& original, FunctionMatch counted, const MadeRecord& made);

/// A lost record that a proposal has moved. A guess does not count as recovered.
FunctionMatch asRepaired(FunctionMatch function, const Proposal& proposal, bool isGuess);

/// A record that the compiler takes, though its counters now mean other branches.
FunctionMatch asSuspect(FunctionMatch function);

} // namespace pgolens
