#pragma once

#include "core/support/MixHash.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include <cstdint>
#include <vector>

namespace pgolens {

/// An index on the old side, and one on today's.
using IndexPair = std::pair<std::uint32_t, std::uint32_t>;

template <typename T>
void sortUnique(std::vector<T>& values) {
    llvm::sort(values);
    values.erase(llvm::unique(values), values.end());
}

/// Twice the size of the overlap of two sorted multisets, over the sum of their sizes: 1 if they are equal.
double overlapOf(llvm::ArrayRef<std::uint32_t> left, llvm::ArrayRef<std::uint32_t> right);

/// The pairs of indices whose key occurs once on each side, in today's order. A key of 0 takes no part.
std::vector<IndexPair> pairUniqueKeys(llvm::ArrayRef<std::uint64_t> before,
                                      llvm::ArrayRef<std::uint64_t> after);

/// The longest run of `pairs`, which are in today's order, that is in order on the old side too.
std::vector<IndexPair> longestOrderedRun(llvm::ArrayRef<IndexPair> pairs);

/// The order-keeping pairs with the highest sum of `gain`. Pairs that gain nothing are left out.
/// Long sequences are aligned only in a band about their diagonal, which keeps the work linear.
std::vector<IndexPair> alignSequences(std::size_t beforeSize, std::size_t afterSize,
                                      llvm::function_ref<double(std::uint32_t, std::uint32_t)> gain);

} // namespace pgolens
