#pragma once

#include "core/match/instr/FlowCounts.h"

namespace pgolens {

/// `spreadCounters` and `gatherCounters` for a function at the front-end stage.
FlowCounts spreadFrontEndCounters(const Function& function, llvm::ArrayRef<std::uint64_t> counters);
std::vector<std::uint64_t> gatherFrontEndCounters(const Function& function, const FlowCounts& counts);

} // namespace pgolens
