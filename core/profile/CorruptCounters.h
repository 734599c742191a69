#pragma once

#include "core/profile/InstrProfile.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>

namespace pgolens {

/// No run counts this far: it takes two years at a billion a second. LLVM's raw reader has the same bound.
inline constexpr std::uint64_t leastCorruptCount = std::uint64_t{1} << 56;

inline bool hasCorruptCounter(llvm::ArrayRef<std::uint64_t> counters) {
    return !counters.empty() && !isHotnessMark(counters.front()) &&
           llvm::any_of(counters, [](std::uint64_t count) { return count >= leastCorruptCount; });
}

} // namespace pgolens
