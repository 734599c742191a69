#include "core/repair/sample/SampleRecoverer.h"

#include "core/match/CodeFacts.h"
#include "core/repair/Comparisons.h"
#include "core/repair/sample/RecoveredSamples.h"
#include "core/repair/sample/RewriteProfile.h"
#include "core/repair/sample/SampleComparison.h"
#include "core/repair/sample/SampleWeights.h"
#include "core/support/Format.h"

#include <llvm/ADT/STLExtras.h>

#include <unordered_map>
#include <unordered_set>

namespace pgolens {
namespace {

bool holdsAnyOf(const SampleRecord& record, const std::unordered_set<Guid>& functions) {
    return functions.contains(record.function.guid) ||
           llvm::any_of(record.callers,
                        [&](const ContextFrame& frame) { return functions.contains(frame.function.guid); }) ||
           llvm::any_of(record.inlinees,
                        [&](const SampleRecord& inlinee) { return holdsAnyOf(inlinee, functions); });
}

/// Whether a move rests on the profile alone, in a build where the compiler guesses from the same data.
bool isLeftToSalvage(const SampleMove& move, const SampleProfile& profile) {
    return !move.before && !move.keepsLocations &&
           loaderFlag(*move.after.unit, "salvage-stale-profile").value_or(profile.isProbeBased);
}

Name causeOf(const FunctionMatch& function, const Proposal& proposal) {
    std::string cause = function.cause.str();
    if (function.weights[State::Suspect] > 0)
        cause = joinEvidence(formatAmount(function.weights[State::Suspect], "sample lands", "samples land") +
                                 " on other code than in training",
                             function.mismatch == Mismatch::None ? "" : cause);
    if (proposal.applied)
        cause = joinEvidence(cause, (proposal.newName.guid() == function.guid
                                         ? ""
                                         : describeNewName(function.name, proposal.newName)) +
                                        proposal.evidence);
    return Name(cause);
}

class SampleRecoverer final : public BasicRecoverer {
public:
    SampleRecoverer(RepairSubject subject, const Job& job)
        : BasicRecoverer(std::move(subject), job), profile_(*match().profile->sample),
          moves_(match(), baseline(), misfits(), correspondence(job)) {
        job.forEach(moves_.flat().functions().size(),
                    [this](std::size_t index) { stepFor(moves_.flat().functions()[index].symbol, {}, {}); });
    }

    Recovery recover(const Decisions& decisions, const RecoveryOptions& options) const override {
        const SamplePlan plan = makePlan(decisions, options);
        const std::vector<const SampleRecord*> holders = recordsToJudge(plan);
        Job job = makeJob();
        std::optional<RewrittenRecords> rewritten =
            rewriteRecords(moves_, plan, topUpFrom(options), holders, job);
        Draft draft = {match()};
        Match after;
        if (rewritten) {
            MatchOptions matchOptions = match().options;
            matchOptions.listsUnprofiled = false;
            after = matchProfile(std::make_shared<const Profile>(withRecords(std::move(rewritten->records))),
                                 match().kind, match().program, matchOptions, job);
        }
        judge(plan, after, draft);
        if (rewritten)
            weighRepair(moves_, plan, FlatProfile(profile_, holders), after, rewritten->estimates,
                        draft.match);
        return finish(std::move(draft), decisions);
    }

    Comparison compare(const Proposal& proposal, const Decisions& decisions,
                       const RecoveryOptions& options) const override {
        const FunctionMatch& function = match().functions.size() > proposal.function.index()
                                            ? match()[proposal.function]
                                            : FunctionMatch();
        const FlatFunction* samples = moves_.flat().find(function.guid);
        if (!samples)
            return compareNewFunction(moves_, function, topUpFrom(options));
        return compareSamples(moves_, *samples, stepFor(samples->symbol, decisions, options),
                              decisionOn(proposal.key, decisions).pins, topUpFrom(options));
    }

    Profile repair(const Decisions& decisions, const RecoveryOptions& options) const override {
        const SamplePlan plan = makePlan(decisions, options);
        std::optional<RewrittenRecords> rewritten =
            rewriteRecords(moves_, plan, topUpFrom(options),
                           llvm::to_vector(llvm::make_pointer_range(profile_.records)), makeJob());
        // It shares the samples with the original if nothing changes.
        if (!rewritten)
            return unsavedCopy();
        if (profile_.isProbeBased && profile_.hasUniqueSuffixes)
            giveUniqueNames(rewritten->records, moves_, plan);
        return withRecords(std::move(rewritten->records));
    }

private:
    SampleStep stepFor(Symbol symbol, const Decisions& decisions, const RecoveryOptions& options) const {
        const auto assess = [&](const Decision& decision, const SampleMove*& move) {
            Assessment assessment = assessFunction(SampleMoves::sourceGuidOf(symbol), decision);
            if (assessment.after && assessment.after->definition() && moves_.flat().find(symbol.guid)) {
                move = &moves_.moveOnto(symbol, *assessment.after, decision.pins);
                assessment.addMove(move->confidence, move->evidence, move->unusedPins);
                assessment.isLeftToSalvage = isLeftToSalvage(*move, profile_) && decision.pins.empty();
            }
            return assessment;
        };
        return plan<SampleMove>(keyOf(symbol.name, symbol.guid), decisions, options, assess);
    }

    SamplePlan makePlan(const Decisions& decisions, const RecoveryOptions& options) const {
        SamplePlan plan;
        const auto add = [&](Symbol symbol) {
            if (!plan.contains(symbol.guid))
                plan.emplace(symbol.guid, stepFor(symbol, decisions, options));
        };
        for (const FlatFunction& function : moves_.flat().functions()) {
            add(function.symbol);
            for (const FlatLine& line : function.lines)
                for (const FlatTarget& target : line.targets)
                    add(target.symbol);
        }
        return plan;
    }

    const SampleTopUp* topUpFrom(const RecoveryOptions& options) const {
        const auto make = [&] { return std::make_unique<SampleTopUp>(options.topUp, moves_); };
        return options.topUp ? topUps_.get(options.topUp.get(), make).get() : nullptr;
    }

    Profile withRecords(std::vector<SampleRecord> records) const {
        Profile profile = unsavedCopy();
        profile.sample = std::make_shared<const SampleProfile>(SampleProfile{
            profile_.isProbeBased, profile_.isContextSensitive, profile_.isPreInlined,
            profile_.isFlowSensitive, profile_.isPartial, profile_.hasMd5Names, profile_.hasUniqueSuffixes,
            profile_.loadsOnDemand, profile_.hasNameTable, std::move(records), profile_.symbolList});
        return profile;
    }

    static bool needsJudging(const FunctionMatch& function, const SamplePlan& plan) {
        const auto found = plan.find(function.guid);
        if (found == plan.end())
            return false;
        const SampleStep& step = found->second;
        return function.weights.lost() > 0 || (step.move && !step.move->keepsLocations) ||
               (step.after && step.after->guid != SampleMoves::sourceGuidOf({function.name, function.guid}));
    }

    /// Those that hold a function which the repair changes.
    std::vector<const SampleRecord*> recordsToJudge(const SamplePlan& plan) const {
        std::unordered_set<Guid> wanted;
        for (const std::shared_ptr<const FunctionMatch>& function : match().functions)
            if (needsJudging(*function, plan))
                wanted.insert(function->guid);
        std::vector<const SampleRecord*> holders;
        for (const SampleRecord& record : profile_.records)
            if (holdsAnyOf(record, wanted))
                holders.push_back(&record);
        return holders;
    }

    /// `after` is what the compiler would make of the repair.
    void judge(const SamplePlan& plan, const Match& after, Draft& draft) const {
        std::unordered_map<Guid, const FunctionMatch*> repairedFunctions;
        for (const std::shared_ptr<const FunctionMatch>& function : after.functions)
            repairedFunctions.emplace(function->guid, function.get());
        const MovedLocations movedAway = findMovedLocations(moves_, plan, after);

        for (const auto [index, original] : llvm::enumerate(match().functions)) {
            if (original->weights.total() == 0 || !needsJudging(*original, plan))
                continue;
            const SampleStep& step = plan.at(original->guid);
            const FunctionMatch* repaired =
                step.action == Action::Move ? repairedFunctions[moves_.symbolFor(*step.after).guid] : nullptr;
            FunctionMatch function = judgeAgain(*original, step.move, repaired, movedAway, profile_);
            if (function.state == State::Matched || function.weights.lost() == 0)
                continue;
            draft.proposals.push_back(propose(FunctionId(index), function, step));
            draft.noteUnusedPins(step);
            if (function.weights != original->weights) {
                function.cause = causeOf(function, draft.proposals.back());
                draft.replace(FunctionId(index), std::move(function));
            }
        }
    }

    Proposal propose(FunctionId id, const FunctionMatch& function, const SampleStep& step) const {
        Proposal proposal = step.propose(id, function.weights.lost());
        if (const SourceFunction* before =
                correspondence().before().find(SampleMoves::sourceGuidOf({function.name, function.guid})))
            proposal.before = step.move && step.move->before ? step.move->before : before->definition();
        if (step.move) {
            proposal.after = step.move->after;
            proposal.newName = calleeNameOf(step.after->name, profile_);
        }
        const bool changesNothing = step.move && step.move->keepsLocations &&
                                    proposal.newName.guid() == function.guid &&
                                    function.weights[State::Recovered] == 0;
        if (changesNothing)
            proposal.evidence = joinEvidence(step.evidence, "no place was found for the rest");
        if (changesNothing || !step.move) {
            proposal.confidence = 0;
            proposal.applied = false;
        }
        return proposal;
    }

    const SampleProfile& profile_;
    SampleMoves moves_;
    Memo<const Profile*, std::unique_ptr<SampleTopUp>> topUps_;
};

} // namespace

std::shared_ptr<const Recoverer> makeSampleRecoverer(RepairSubject subject, const Job& job) {
    return std::make_shared<SampleRecoverer>(std::move(subject), job);
}

} // namespace pgolens
