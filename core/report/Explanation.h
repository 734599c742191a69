#pragma once

#include "core/repair/Recovery.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/raw_ostream.h>

#include <string>
#include <vector>

namespace pgolens {

/// "In the repaired profile, 96.8% of the weight is measured and 3.2% is estimated."
std::string describeEstimates(const Match& match);

/// The functions that a user may mean: by their name in the profile, their symbol or their source-level name,
/// as they were trained or as they are today.
std::vector<FunctionId> functionsCalled(const Recovery& recovery, llvm::StringRef name);

/// Writes what the repair does to one function: each pair with its evidence, and each estimate with its rule.
void writeExplanation(const Recoverer& recoverer, const Recovery& recovery, FunctionId function,
                      const Decisions& decisions, const RecoveryOptions& options, llvm::raw_ostream& out);

} // namespace pgolens
