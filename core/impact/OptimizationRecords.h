#pragma once

#include "core/impact/CompiledUnit.h"

namespace pgolens {

/// A regular expression for the passes whose records `readOptimizationRecords` understands.
inline constexpr llvm::StringLiteral recordedPasses =
    "inline$|^pgo-icall-prom$|^loop-unroll|^loop-vectorize$";

/// The decisions in a file of `-fsave-optimization-record`. It runs in a worker process.
Expected<std::vector<OptimizationRecord>> readOptimizationRecords(llvm::StringRef yaml);

} // namespace pgolens
