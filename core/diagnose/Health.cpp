#include "core/diagnose/Diagnosis.h"
#include "core/diagnose/UnloadedWeight.h"
#include "core/support/Format.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace pgolens {
namespace {

/// The verdict of the finding that has most of the loss; empty if there is none.
llvm::StringRef mainVerdict(const Weights& weights, llvm::ArrayRef<Diagnosis> diagnoses) {
    for (const Diagnosis& diagnosis : diagnoses)
        if (!diagnosis.verdict.empty() && diagnosis.weight >= weights.lost() - weights.lost() / 2)
            return diagnosis.verdict;
    return {};
}

bool hasStaleFunction(const Match& match) {
    return llvm::any_of(match.functions, [](const std::shared_ptr<const FunctionMatch>& function) {
        return function->state == State::Stale && function->weights[State::Stale] > 0;
    });
}

} // namespace

std::string healthSentence(const Recovery& recovery, const Program* baseline,
                           llvm::ArrayRef<Diagnosis> diagnoses) {
    const Match& match = *recovery.match;
    const Weights& weights = match.weights;
    const auto percent = [&](std::uint64_t part) { return formatPercent(shareOf(part, weights.total())); };
    const double estimated = match.repair.estimatedShare();
    const std::string estimates = formatPercent(estimated) + " of the repaired profile is estimated";
    const std::string estimatesClause = estimated > 0 ? "; " + estimates : "";

    if (const llvm::StringRef verdict = mainVerdict(weights, diagnoses); !verdict.empty())
        return verdict.rtrim('.').str() + estimatesClause + ".";
    if (!match.options.whyUnchecked.empty())
        return "This layer was not checked, so it is not known how much of it the compiler uses.";
    if (!match.program)
        return "Add the code to see how much of this profile the compiler still uses.";
    const std::uint64_t unloaded = std::min(unloadedWeightOf(match, diagnoses), weights[State::Matched]);
    if (weights.lost() == 0 && unloaded == 0)
        return "The profile fits the code: the compiler uses all of it" + estimatesClause + ".";

    std::string sentence =
        "The compiler uses " + percent(weights[State::Matched] - unloaded) + " of this profile";
    if (weights[State::Suspect] > 0)
        sentence += " and puts " + percent(weights[State::Suspect]) + " on the wrong code";
    if (unloaded > 0)
        sentence += "; " + percent(unloaded) + " is of units whose commands lack the flag that loads it";
    const std::uint64_t repaired = weights.total() - weights[State::Stale] - weights[State::Orphan];
    if (repaired > weights[State::Matched])
        sentence += "; repair brings " + std::string(unloaded > 0 ? "what is used" : "that") + " to " +
                    formatPercent(shareOf(repaired - unloaded, weights.total()) * (1 - estimated)) +
                    (estimated > 0 ? " as measured, and " + estimates : "");
    else
        sentence += estimatesClause;
    if (!baseline && hasStaleFunction(match))
        sentence += "; add the trained code as a baseline to win back more";
    return sentence + ".";
}

} // namespace pgolens
