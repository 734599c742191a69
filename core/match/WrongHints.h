#pragma once

#include "core/match/Match.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/Support/BranchProbability.h>

namespace pgolens {

/// A `__builtin_expect` or `[[likely]]` that the profile contradicts. Its figures are the sums over the
/// copies, inlined or instantiated, in which it is wrong.
struct WrongHint {
    /// That of the copy with the most wrong executions.
    FunctionId function;
    Position position;
    std::uint64_t executions = 0;
    /// The executions that did not go the hinted way.
    std::uint64_t wrong = 0;
    /// The share of executions that the hint promises.
    double promised = 0;
    /// The counts were inferred from samples without the compiler's inlining, so clang may judge otherwise.
    bool isEstimated = false;
};

/// A warning of LLVM's sample loader at tolerance 0, for one copy of a hint.
struct HintWarning {
    /// The function that the hint is written in, and the one that holds this copy.
    Name owner;
    Name host;
    Position position;
    std::uint64_t right = 0;
    std::uint64_t executions = 0;
    llvm::BranchProbability promised;
};

struct HintWarnings {
    std::vector<HintWarning> warnings;
    /// The units that they are complete for.
    llvm::DenseSet<const Unit*> units;
};

bool hasHints(const Function& function);

/// The hints for which clang's `-Wmisexpect` warns, most wrong executions first. `tolerance` is in percent.
/// The sample loader judges hints after it has inlined, so they are taken from its `warnings`. For other
/// units they are estimated, which can take a while.
std::vector<WrongHint> findWrongHints(const Match& match, unsigned tolerance,
                                      const HintWarnings& warnings = {});

} // namespace pgolens
