#pragma once

#include "core/correspond/Correspondence.h"
#include "core/correspond/Departures.h"
#include "core/repair/Plan.h"
#include "core/repair/Recovery.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <memory>
#include <mutex>
#include <optional>
#include <vector>

namespace pgolens {

/// What a recoverer of any kind starts from.
struct RepairSubject {
    std::shared_ptr<const Match> match;
    /// Null without one.
    std::shared_ptr<const Program> baseline;
    BaselineMisfits misfits;
};

/// What the recoverers of all kinds share: the correspondence of the two revisions, and how decisions and
/// proposals meet.
class BasicRecoverer : public Recoverer {
public:
    std::vector<Candidate> candidates(const Proposal& proposal) const override;

protected:
    BasicRecoverer(RepairSubject subject, const Job& job);

    const Match& match() const { return *subject_.match; }
    /// Both are null without a baseline.
    const Program* baseline() const { return subject_.baseline.get(); }
    const Departures* departures() const { return departures_ ? &*departures_ : nullptr; }
    const BaselineMisfits& misfits() const { return subject_.misfits; }
    /// Made on first use if nothing is lost and there is no baseline.
    const Correspondence& correspondence(const Job& job = Job()) const;
    /// For the work that follows a decision, which is not worth cancelling.
    Job makeJob() const { return Job(parallelism_); }
    /// The profile, no longer tied to its file.
    Profile unsavedCopy() const;

    DecisionKey keyOf(Name name, Guid guid) const;
    static const Decision& decisionOn(const DecisionKey& key, const Decisions& decisions);
    /// Today's function for the trained one of this GUID, without regard to its code.
    Assessment assessFunction(Guid before, const Decision& decision) const;

    /// The step for one function. `assess` may also find its move.
    template <typename Move>
    static PlannedMove<Move> plan(const DecisionKey& key, const Decisions& decisions,
                                  const RecoveryOptions& options,
                                  llvm::function_ref<Assessment(const Decision&, const Move*&)> assess) {
        const Decision& decision = decisionOn(key, decisions);
        const Move* move = nullptr;
        Assessment assessment = assess(decision, move);
        return {Step(std::move(assessment), key, decision.verdict, options), move};
    }

    /// A recovery while it is being put together.
    struct Draft {
        Match match;
        std::vector<Proposal> proposals;
        std::vector<UnusedDecision> unusedDecisions;

        void replace(FunctionId id, FunctionMatch function);
        void noteUnusedPins(const Step& step);
    };
    /// Adds up the weights, ranks the proposals, and lists the decisions that no proposal took.
    Recovery finish(Draft draft, const Decisions& decisions) const;

private:
    RepairSubject subject_;
    unsigned parallelism_;
    std::optional<Departures> departures_;
    mutable std::once_flag correspondenceMade_;
    mutable std::optional<Correspondence> correspondence_;
};

} // namespace pgolens
