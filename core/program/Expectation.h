#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/BranchProbability.h>

namespace pgolens {

/// The share of executions that a hint's branch weights promise to the likely side. Weights of 0 promise
/// none.
inline llvm::BranchProbability promiseOf(llvm::ArrayRef<std::uint32_t> expectedWeights) {
    const std::uint64_t likely = *llvm::max_element(expectedWeights);
    const std::uint64_t unlikely = *llvm::min_element(expectedWeights);
    return likely == 0 ? llvm::BranchProbability::getZero()
                       : llvm::BranchProbability::getBranchProbability(
                             likely, likely + unlikely * (expectedWeights.size() - 1));
}

} // namespace pgolens
