#include "core/diagnose/Diagnosis.h"
#include "core/support/Format.h"

namespace pgolens {

std::string healthSentence(const Recovery& recovery, const Program* baseline,
                           llvm::ArrayRef<Diagnosis> diagnoses) {
    const Match& match = *recovery.match;
    const Weights& weights = match.weights;
    const auto percent = [&](std::uint64_t part) { return formatPercent(shareOf(part, weights.total())); };

    for (const Diagnosis& diagnosis : diagnoses)
        if (!diagnosis.verdict.empty() && diagnosis.weight >= weights.lost() - weights.lost() / 2)
            return diagnosis.verdict;
    if (!match.options.whyUnchecked.empty())
        return "This layer was not checked, so it is not known how much of it the compiler uses.";
    if (!match.program)
        return "Add the code to see how much of this profile the compiler still uses.";
    if (weights.lost() == 0)
        return "The profile fits the code: the compiler uses all of it.";

    std::string sentence = "The compiler uses " + percent(weights[State::Matched]) + " of this profile";
    if (weights[State::Suspect] > 0)
        sentence += " and puts " + percent(weights[State::Suspect]) + " on the wrong code";
    const std::uint64_t repaired = weights.total() - weights[State::Stale] - weights[State::Orphan];
    if (repaired > weights[State::Matched])
        sentence += "; repair brings that to " + percent(repaired);
    const auto hasDrifted = [](const std::shared_ptr<const FunctionMatch>& function) {
        return function->state == State::Stale && function->weights[State::Stale] > 0;
    };
    if (!baseline && llvm::any_of(match.functions, hasDrifted))
        sentence += "; add the trained code as a baseline to win back more";
    return sentence + ".";
}

} // namespace pgolens
