#pragma once

#include "core/toolchain/Instrumentation.h"

namespace pgolens {

/// Takes the counters of `-fprofile-instr-generate` out of IR that no pass has touched, and returns where
/// they were. Local variables then become values, which makes code easier to recognise; no block changes for
/// that.
Instrumentations removeFrontEndCounters(llvm::Module& module);

/// Gives `facts`, which has the function's blocks, edges and selects, what is known of its counters.
void addFrontEndCounters(const Instrumentation& instrumentation, const llvm::Function& function,
                         Function& facts);

} // namespace pgolens
