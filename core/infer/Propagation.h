#pragma once

#include "core/program/Function.h"

#include <llvm/ADT/ArrayRef.h>

#include <vector>

namespace pgolens {

/// How often each block runs if it is entered `sources` times from outside, and passes its executions on by
/// the `shares` of its edges. What a block's shares lack of 1 is lost there. The result is exact for any
/// control flow. A loop that is never left would run for ever, so it runs `endless` times. Both are by
/// `BlockId`.
std::vector<double> propagate(const Function& function, llvm::ArrayRef<double> shares,
                              std::vector<double> sources, llvm::ArrayRef<double> endless);

} // namespace pgolens
