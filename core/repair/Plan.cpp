#include "core/repair/Plan.h"

#include <algorithm>
#include <utility>

namespace pgolens {
namespace {

Action actionFor(const Assessment& assessment, Verdict verdict, const RecoveryOptions& options) {
    if (verdict == Verdict::Rejected || verdict == Verdict::Ignored)
        return Action::HoldBack;
    if (!assessment.after)
        return assessment.isDead ? Action::Drop : Action::Keep;
    // A pair too weak for the default settings does not keep the record of a vanished function alive.
    if (verdict == Verdict::Open && assessment.isDead &&
        assessment.confidence < std::min(options.minConfidence, RecoveryOptions().minConfidence))
        return Action::Drop;
    const bool isTrusted = assessment.confidence >= options.minConfidence && !assessment.isLeftToSalvage;
    return verdict == Verdict::Accepted || isTrusted ? Action::Move : Action::HoldBack;
}

} // namespace

void Assessment::addMove(double moveConfidence, const std::string& moveEvidence,
                         const std::vector<std::string>& pins) {
    confidence *= moveConfidence;
    evidence = joinEvidence(evidence, moveEvidence);
    unusedPins = pins;
}

Step::Step(Assessment assessment, DecisionKey key, Verdict verdict, const RecoveryOptions& options)
    : Assessment(std::move(assessment)), key(std::move(key)), verdict(verdict),
      action(actionFor(*this, verdict, options)) {
    if (action == Action::Drop)
        evidence = joinEvidence(evidence, "its function is gone, so repair drops its record");
    if (action == Action::HoldBack && isLeftToSalvage && verdict == Verdict::Open)
        evidence =
            joinEvidence(evidence, "that is only a guess, so it is left to the compiler's own salvage");
}

Proposal Step::propose(FunctionId function, std::uint64_t loss) const {
    return {.key = key,
            .function = function,
            .loss = loss,
            .confidence = after ? confidence : 0,
            .evidence = evidence,
            .verdict = verdict,
            .applied = action == Action::Move,
            .isDead = action == Action::Drop};
}

std::string joinEvidence(const std::string& first, const std::string& second) {
    return first.empty() || second.empty() ? first + second : first + "; " + second;
}

} // namespace pgolens
