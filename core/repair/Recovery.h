#pragma once

#include "core/correspond/BaselineCheck.h"
#include "core/correspond/Decisions.h"
#include "core/match/Match.h"

namespace pgolens {

/// From here up, a pair is called confident.
inline constexpr double confidentPair = 0.9;

/// Where pgolens would put the weight that one function of the profile loses.
struct Proposal {
    DecisionKey key;
    FunctionId function;
    /// The function as it was trained; none without a baseline.
    FunctionRef before;
    /// Today's function; none if no place was found.
    FunctionRef after;
    /// Today's name for it in profiles; empty if no place was found.
    Name newName;
    /// The weight that the compiler drops or misplaces.
    std::uint64_t loss = 0;
    /// From 0 to 1.
    double confidence = 0;
    /// In words.
    std::string evidence;
    Verdict verdict = Verdict::Open;
    /// Whether it takes part in the repair.
    bool applied = false;
    /// Its function is known to be gone, so the repair drops the record.
    bool isDead = false;
};

/// A block, line or call on one side of a comparison.
struct Part {
    /// Names it in a `Decision`. It depends on the part's content, not on its number.
    std::string anchor;
    /// For people: "block 7: calls malloc, branches".
    std::string label;
    bool isCall = false;
    Position position;
    /// Measured on the old side, repaired on today's.
    std::uint64_t count = 0;
    /// On today's side: `count` was not measured.
    bool isEstimated = false;
    /// In words, how its count or the shares of its branch were estimated; empty if both were measured.
    std::string rule;
};

struct PartPair {
    std::uint32_t before = 0;
    std::uint32_t after = 0;
    double confidence = 0;
    std::string evidence;
    bool isPinned = false;
};

/// The trained and today's code of one proposal, side by side.
struct Comparison {
    std::vector<Part> before;
    std::vector<Part> after;
    std::vector<PartPair> pairs;
};

struct Candidate {
    /// Its name in profiles, as `Decision::function` takes it.
    Name name;
    FunctionRef code;
    double confidence = 0;
    std::string evidence;
};

struct UnusedDecision {
    DecisionKey key;
    /// Why it no longer applies.
    std::string reason;
};

/// What is known about a profile's lost weight under one set of decisions.
struct Recovery {
    /// The compiler's match, with weight moved to `Recovered` and `Suspect`. Function ids are the same.
    std::shared_ptr<const Match> match;
    /// One for each function that loses weight, costliest first.
    std::vector<Proposal> proposals;
    std::vector<UnusedDecision> unusedDecisions;
    BaselineMisfits baselineMisfits;
};

struct RecoveryOptions {
    /// Open proposals below this are not applied.
    double minConfidence = 0.3;
    /// A short run of today's code, which replaces the estimates; null for none.
    std::shared_ptr<const Profile> topUp;

    bool operator==(const RecoveryOptions&) const = default;
};

/// Finds where lost weight belongs. It keeps the costly results, so further decisions apply quickly.
/// Safe to use from several threads.
class Recoverer {
public:
    virtual ~Recoverer() = default;

    virtual Recovery recover(const Decisions& decisions, const RecoveryOptions& options) const = 0;
    /// Only `Proposal::function` and `key` count, so it also serves a new function, which has no proposal.
    virtual Comparison compare(const Proposal& proposal, const Decisions& decisions,
                               const RecoveryOptions& options = {}) const = 0;
    /// Today's functions that the record may belong to, likeliest first.
    virtual std::vector<Candidate> candidates(const Proposal& proposal) const = 0;
    /// The profile with the applied proposals written in. Its other layers pass through.
    virtual Profile repair(const Decisions& decisions, const RecoveryOptions& options) const = 0;
};

} // namespace pgolens
