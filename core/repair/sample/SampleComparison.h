#pragma once

#include "core/repair/sample/SampleTopUp.h"

namespace pgolens {

/// A function of the profile beside today's, with the samples of all its instances. `topUp` may be null.
Comparison compareSamples(const SampleMoves& moves, const FlatFunction& samples, const SampleStep& step,
                          const Pins& pins, const SampleTopUp* topUp);

/// One of today's functions that the profile lacks, beside the function from which most of its code has come.
Comparison compareNewFunction(const SampleMoves& moves, const FunctionMatch& function,
                              const SampleTopUp* topUp);

} // namespace pgolens
