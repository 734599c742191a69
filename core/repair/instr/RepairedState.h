#pragma once

#include "core/repair/Recovery.h"

namespace pgolens {

/// What the views show of a repaired record: the counts of `repaired`, under the name and with the weight of
/// `original`. A guess does not count as recovered.
FunctionMatch asRepaired(const FunctionMatch& original, FunctionMatch repaired, const Proposal& proposal,
                         bool isGuess);

/// A record that the compiler takes, though its counters now mean other branches.
FunctionMatch asSuspect(FunctionMatch function);

} // namespace pgolens
