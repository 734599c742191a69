#pragma once

#include "core/program/Function.h"

#include <llvm/ADT/ArrayRef.h>

#include <cstdint>
#include <optional>
#include <vector>

namespace pgolens {

/// One way out of a branch, a switch or a select.
struct Outcome {
    /// Equal in both revisions where it leads to the same code; 0 if that code has no counterpart.
    std::uint64_t target = 0;
    std::uint64_t caseValue = 0;
};

/// A branch or a select, whose first outcome is "true", or a switch, whose first is the default.
struct BranchChoice {
    Instruction instruction;
    bool isSwitch = false;
    llvm::SmallVector<Outcome, 2> outcomes;
};

/// `targets` has `Outcome::target` by `BlockId`.
BranchChoice choiceOf(const Function& function, const Block& block, llvm::ArrayRef<std::uint64_t> targets);
BranchChoice choiceOf(const Function& function, const Select& select);

/// For each outcome of `after`, the index of the same one in `before`; none for a new case.
/// A condition is followed through its inversion, and a case by the code that it leads to.
std::vector<std::optional<std::uint32_t>> pairOutcomes(const BranchChoice& before, const BranchChoice& after);

/// The cases of `before` whose code lives on although `after` has no case for it, as when one switch becomes
/// two. Their values now take the default. `origins` are as from `pairOutcomes`.
std::vector<std::uint32_t> casesNowInDefault(const BranchChoice& before,
                                             llvm::ArrayRef<std::optional<std::uint32_t>> origins);

} // namespace pgolens
