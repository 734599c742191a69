#include "core/history/History.h"

#include "core/support/Format.h"

namespace pgolens {
namespace {

/// Beyond this share, what repair guesses or cannot place is as heavy as a program's main hot spots usually
/// are, so that the compiler's choices there rest on no measurement.
constexpr double mostUnmeasured = 0.1;

} // namespace

double CommitCost::takenShare() const {
    return shareOf(weights.used(), weights.total());
}

double CommitCost::guessedShare() const {
    return repair.estimatedShare();
}

double CommitCost::abandonedShare() const {
    return shareOf(llvm::SaturatingAdd(weights[State::Stale], weights[State::Orphan]), weights.total());
}

Advice adviceOn(const History& history) {
    const CommitCost& last = history.commits.empty() ? history.trained : history.commits.back();
    if (!last.failure.empty())
        return {std::nullopt, "Whether to train again is not known, since the last commit does not compile."};
    const std::string guessed = formatPercent(last.guessedShare());
    const std::string abandoned = formatPercent(last.abandonedShare());
    if (last.guessedShare() > mostUnmeasured)
        return {true, "Train again: repair would have to guess " + guessed + " of the weight."};
    if (last.abandonedShare() > mostUnmeasured)
        return {true, "Train again: repair finds no place for " + abandoned + " of the weight."};
    if (last.weights.lost() == 0)
        return {false, "No need to train again: the compiler takes all of the profile."};
    return {false, "No need to train again if you repair: that guesses " + guessed + " of the weight, and " +
                       abandoned + " stays lost."};
}

} // namespace pgolens
