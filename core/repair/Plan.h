#pragma once

#include "core/correspond/Correspondence.h"
#include "core/repair/Recovery.h"

#include <string>
#include <unordered_map>
#include <vector>

namespace pgolens {

/// Where the records of one trained function could go, and how sure that is.
struct Assessment {
    /// Null if there is no place for them.
    const SourceFunction* after = nullptr;
    double confidence = 0;
    std::string evidence;
    /// Nothing in the move rests on the trained code, and the build has the compiler make such guesses
    /// itself.
    bool isLeftToSalvage = false;
    /// The function is known to be gone.
    bool isDead = false;
    std::vector<std::string> unusedPins;

    /// Takes in how sure it is that the counts go to the right places, if this is the right function.
    void addMove(double moveConfidence, const std::string& moveEvidence,
                 const std::vector<std::string>& pins);
};

enum class Action : std::uint8_t {
    /// The records are written for today's function.
    Move,
    /// They stay as they are, since there is no place for them.
    Keep,
    /// They stay as they are, by the user's verdict or for lack of confidence.
    HoldBack,
    /// They are left out, so that they no longer raise the hot threshold.
    Drop,
};

/// What one set of decisions makes of a trained function. Every kind of profile decides this in the same way.
struct Step : Assessment {
    Step(Assessment assessment, DecisionKey key, Verdict verdict, const RecoveryOptions& options);

    bool isHeldBack() const { return action == Action::HoldBack; }
    /// Without the code on either side.
    Proposal propose(FunctionId function, std::uint64_t loss) const;

    DecisionKey key;
    Verdict verdict;
    Action action;
};

/// A step with what its kind of profile needs to carry it out.
template <typename Move>
struct PlannedMove : Step {
    /// Null if there is nothing to move by.
    const Move* move = nullptr;
};

/// By the GUID in the profile.
template <typename Move>
using Plan = std::unordered_map<Guid, PlannedMove<Move>>;

/// Both reasons, or the one that is not empty.
std::string joinEvidence(const std::string& first, const std::string& second);

} // namespace pgolens
