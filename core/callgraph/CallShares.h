#pragma once

#include "core/callgraph/CallGraph.h"

// Estimates of what lies above a stack's outermost recorded frame. All vectors are by node. That frame was
// not inlined, so the first step up from it follows real calls only.
namespace pgolens {

/// The mean of the callers' `shares`, over the calls that were not inlined.
std::vector<double> sharesOfRealCalls(const CountedCalls& calls, llvm::ArrayRef<double> shares);

/// Keeps of `calls` what lies on a stack with a focus. Returns the share of each function's real calls that
/// happen below one.
std::vector<double> focusCalls(CountedCalls& calls, const std::vector<bool>& isFocus);

/// Takes from `calls` the shares that happen in or `below` a pruned function.
void dropCallsBelow(CountedCalls& calls, llvm::ArrayRef<double> below);

/// How much of the `offered` weight has each marked function as the outermost such caller.
/// `below` is `sharesBelow` of the marks.
std::vector<double> weightAtOutermost(const CountedCalls& calls, llvm::ArrayRef<double> offered,
                                      const std::vector<bool>& isMarked, llvm::ArrayRef<double> below);

/// The same for the innermost.
std::vector<double> weightAtInnermost(const CountedCalls& calls, llvm::ArrayRef<double> offered,
                                      const std::vector<bool>& isMarked);

} // namespace pgolens
