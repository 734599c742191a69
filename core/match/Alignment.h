#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Transforms/Utils/LongestCommonSequence.h>

#include <map>

namespace pgolens {

/// The most calls, on both sides together, that are aligned. LLVM's method takes memory by their square.
inline constexpr std::size_t mostAlignedCalls = 6000;

template <typename Where, typename Callee>
using CallList = std::vector<std::pair<Where, Callee>>;

/// Pairs two sorted lists of calls as LLVM's salvage does, ties included: from `first`'s places to
/// `second`'s.
template <typename Where, typename Callee, typename Agree>
std::map<Where, Where> alignCalls(const CallList<Where, Callee>& first, const CallList<Where, Callee>& second,
                                  Agree agree) {
    std::map<Where, Where> pairs;
    if (first.size() + second.size() <= mostAlignedCalls)
        llvm::longestCommonSequence<Where, Callee, llvm::ArrayRef<std::pair<Where, Callee>>>(
            first, second, agree, [&](Where from, Where to) { pairs.try_emplace(from, to); });
    return pairs;
}

} // namespace pgolens
