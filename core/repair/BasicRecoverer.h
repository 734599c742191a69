#pragma once

#include "core/correspond/Revisions.h"
#include "core/repair/Recovery.h"

#include <mutex>

namespace pgolens {

/// What the recoverers of all kinds share: the two revisions, and how decisions and proposals meet.
class BasicRecoverer : public Recoverer {
public:
    std::vector<Candidate> candidates(const Proposal& proposal) const override;

protected:
    BasicRecoverer(std::shared_ptr<const Match> match, std::shared_ptr<const Program> baseline,
                   const Job& job);

    const Match& match() const { return *match_; }
    /// Null without one.
    const Program* baseline() const { return baseline_.get(); }
    /// With nothing lost and no baseline, there is nothing to find.
    bool isHealthy() const { return !baseline_ && match_->weights.lost() == 0; }
    /// Made on first use if the profile `isHealthy`.
    const Revisions& revisions(const Job& job = Job()) const;
    /// For the work that follows a decision, which is not worth cancelling.
    Job makeJob() const { return Job(parallelism_); }

    /// The profile, no longer tied to its file.
    Profile unsavedCopy() const;

    DecisionKey keyOf(Name name, Guid guid) const;
    static const Decision& decisionOn(const DecisionKey& key, const Decisions& decisions);
    static bool isApplied(const Decision& decision, double confidence, const RecoveryOptions& options);

    /// A recovery while it is being put together.
    struct Draft {
        Match match;
        std::vector<Proposal> proposals;
        std::vector<UnusedDecision> unusedDecisions;

        void replace(FunctionId id, FunctionMatch function);
        void noteUnusedPins(const DecisionKey& key, llvm::ArrayRef<std::string> pins);
    };
    /// Adds up the weights, ranks the proposals, and lists the decisions that no proposal took.
    Recovery finish(Draft draft, const Decisions& decisions) const;

private:
    std::shared_ptr<const Match> match_;
    std::shared_ptr<const Program> baseline_;
    unsigned parallelism_;
    mutable std::once_flag revisionsMade_;
    mutable std::optional<Revisions> revisions_;
};

} // namespace pgolens
