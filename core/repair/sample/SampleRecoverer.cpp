#include "core/repair/sample/SampleRecoverer.h"

#include "core/infer/FlowEstimate.h"
#include "core/repair/BasicRecoverer.h"
#include "core/repair/Comparisons.h"
#include "core/repair/sample/RecoveredSamples.h"
#include "core/repair/sample/TreeRewriter.h"
#include "core/support/Format.h"

#include <llvm/ADT/DenseSet.h>

namespace pgolens {
namespace {

bool holdsAnyOf(const SampleRecord& record, const llvm::DenseSet<Guid>& functions) {
    return functions.contains(record.function.guid) ||
           llvm::any_of(record.callers,
                        [&](const ContextFrame& frame) { return functions.contains(frame.function.guid); }) ||
           llvm::any_of(record.inlinees,
                        [&](const SampleRecord& inlinee) { return holdsAnyOf(inlinee, functions); });
}

SampleProfile withoutRecords(SampleProfile profile) {
    profile.records = std::vector<SampleRecord>();
    return profile;
}

class SampleRecoverer final : public BasicRecoverer {
public:
    SampleRecoverer(std::shared_ptr<const Match> compilers, std::shared_ptr<const Program> trained,
                    const Job& job)
        : BasicRecoverer(std::move(compilers), std::move(trained), job), profile_(*match().profile->sample),
          withoutRecords_(withoutRecords(profile_)), moves_(profile_, revisions(job)) {
        job.forEach(moves_.flat().functions().size(),
                    [this](std::size_t index) { stepFor(moves_.flat().functions()[index].symbol, {}, {}); });
    }

    Recovery recover(const Decisions& decisions, const RecoveryOptions& options) const override {
        const SamplePlan plan = makePlan(decisions, options);
        const Match after = matchRepaired(plan);
        std::unordered_map<Guid, const FunctionMatch*> repairedFunctions;
        for (const std::shared_ptr<const FunctionMatch>& function : after.functions)
            repairedFunctions.emplace(function->guid, function.get());

        Draft draft = {match()};
        for (const auto [index, original] : llvm::enumerate(match().functions)) {
            if (!needsJudging(*original, plan))
                continue;
            const SampleStep& step = plan.at(original->guid);
            const bool isApplied = step.after && !step.isHeldBack;
            const FunctionMatch* repairedFunction =
                isApplied ? repairedFunctions[moves_.symbolFor(*step.after).guid] : nullptr;
            FunctionMatch function = judgeAgain(*original, step.move, repairedFunction, profile_);
            if (function.state == State::Matched || function.weights.lost() == 0)
                continue;
            draft.proposals.push_back(propose(FunctionId(index), function, step, decisions));
            if (step.move)
                draft.noteUnusedPins(draft.proposals.back().key, step.move->unusedPins);
            if (function.weights != original->weights) {
                function.cause = causeOf(function, draft.proposals.back());
                draft.replace(FunctionId(index), std::move(function));
            }
        }
        return finish(std::move(draft), decisions);
    }

    Comparison compare(const Proposal& proposal, const Decisions& decisions,
                       const RecoveryOptions&) const override {
        const FlatFunction& samples = *moves_.flat().find(match()[proposal.function].guid);
        const SampleStep step = stepFor(samples.symbol, decisions, {});
        const Pins& pins = decisionOn(proposal.key, decisions).pins;
        const FunctionRef after = step.move ? step.move->after : FunctionRef();
        const FunctionRef before = step.move ? step.move->before : proposal.before;
        if (!before) {
            const Outline old = callOutline(samples);
            Outline today =
                callOutline(after ? callsAmong(placesOf(*after, profile_)) : std::vector<PlacedCall>());
            today.host = profile_.isProbeBased ? FunctionRef() : after;
            Comparison comparison = compareCalls(&old, &today, revisions(), pins);
            for (const auto [call, part] : llvm::zip_equal(old.calls, comparison.before))
                part.count = samples.lineAt({call.lineOffset, call.column})->targets.front().entries();
            for (const PartPair& pair : comparison.pairs)
                comparison.after[pair.after].count = comparison.before[pair.before].count;
            return comparison;
        }
        const std::vector<std::uint64_t> oldCounts = samplesByBlock(*before, samples, profile_);
        if (!after)
            return compareCode({before, oldCounts}, {}, nullptr);
        const CodePairing pairing =
            step.move->pairing ? *step.move->pairing : pairCode(*before, *after, revisions().renames(), pins);
        PartialFlow measured(*before);
        measured.blocks.assign(oldCounts.begin(), oldCounts.end());
        return compareCode(
            {before, oldCounts},
            {after, estimateFlow(*after, carryCounts(*before, measured, *after, pairing)).blocks}, &pairing);
    }

    Profile repair(const Decisions& decisions, const RecoveryOptions& options) const override {
        std::optional<std::vector<SampleRecord>> records =
            rewriteRecords(moves_, makePlan(decisions, options),
                           llvm::to_vector(llvm::make_pointer_range(profile_.records)), makeJob());
        // It shares the samples with the original if nothing changes.
        return records ? withRecords(std::move(*records)) : unsavedCopy();
    }

private:
    SampleStep stepFor(Symbol symbol, const Decisions& decisions, const RecoveryOptions& options) const {
        const Decision& decision = decisionOn(keyOf(symbol.name, symbol.guid), decisions);
        const Destination destination = revisions().destinationOf(SampleMoves::outlineOf(symbol), decision);
        SampleStep step = {destination.after, nullptr, destination.confidence, destination.evidence};
        if (!destination.after) {
            step.evidence = "no function of today's code resembles it";
            step.isHeldBack = decision.verdict == Verdict::Rejected || decision.verdict == Verdict::Ignored;
            return step;
        }
        if (destination.after->definition() && moves_.flat().find(symbol.guid)) {
            step.move = &moves_.moveOnto(symbol, *destination.after, decision.pins);
            step.confidence *= step.move->confidence;
            step.evidence = joinEvidence(step.evidence, step.move->evidence);
        }
        step.isHeldBack = !isApplied(decision, step.confidence, options);
        return step;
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

    Profile withRecords(std::vector<SampleRecord> records) const {
        SampleProfile samples = withoutRecords_;
        samples.records = std::move(records);
        Profile profile = unsavedCopy();
        profile.sample = std::make_shared<const SampleProfile>(std::move(samples));
        return profile;
    }

    static bool needsJudging(const FunctionMatch& function, const SamplePlan& plan) {
        if (function.weights.total() == 0)
            return false;
        const SampleMove* move = plan.at(function.guid).move;
        return function.weights.lost() > 0 || (move && !move->keepsLocations);
    }

    /// What the compiler would make of the repair, for the functions that need judging alone.
    Match matchRepaired(const SamplePlan& plan) const {
        llvm::DenseSet<Guid> wanted;
        for (const std::shared_ptr<const FunctionMatch>& function : match().functions)
            if (needsJudging(*function, plan))
                wanted.insert(function->guid);
        std::vector<const SampleRecord*> holders;
        for (const SampleRecord& record : profile_.records)
            if (holdsAnyOf(record, wanted))
                holders.push_back(&record);
        Job job = makeJob();
        std::optional<std::vector<SampleRecord>> records = rewriteRecords(moves_, plan, holders, job);
        if (!records)
            return {};
        MatchOptions options = match().options;
        options.listsUnprofiled = false;
        return matchProfile(std::make_shared<const Profile>(withRecords(std::move(*records))), match().kind,
                            match().program, options, job);
    }

    Proposal propose(FunctionId id, const FunctionMatch& function, const SampleStep& step,
                     const Decisions& decisions) const {
        const Symbol symbol = moves_.flat().find(function.guid)->symbol;
        Proposal proposal = {keyOf(symbol.name, symbol.guid), id};
        if (const Outline* before = revisions().before().find(SampleMoves::outlineOf(symbol)))
            proposal.before = before->definition();
        proposal.loss = function.weights.lost();
        proposal.evidence = step.evidence;
        proposal.verdict = decisionOn(proposal.key, decisions).verdict;
        if (!step.move)
            return proposal;
        proposal.after = step.move->after;
        proposal.newName = calleeNameOf(step.after->name, profile_);
        const bool changesNothing = step.move->keepsLocations && proposal.newName.guid() == function.guid &&
                                    function.weights[State::Recovered] == 0;
        if (changesNothing) {
            proposal.evidence = joinEvidence(step.evidence, "no place was found for the rest");
            return proposal;
        }
        proposal.confidence = step.confidence;
        proposal.applied = !step.isHeldBack;
        return proposal;
    }

    static Name causeOf(const FunctionMatch& function, const Proposal& proposal) {
        std::string cause =
            function.weights[State::Suspect] == 0
                ? function.cause.str()
                : joinEvidence(
                      formatAmount(function.weights[State::Suspect], "sample lands", "samples land") +
                          " on other code than in training",
                      function.mismatch == Mismatch::None ? "" : function.cause.str());
        if (proposal.applied)
            cause = joinEvidence(cause, (proposal.newName.guid() == function.guid
                                             ? ""
                                             : describeNewName(function.name, proposal.newName)) +
                                            proposal.evidence);
        return Name(cause);
    }

    const SampleProfile& profile_;
    SampleProfile withoutRecords_;
    SampleMoves moves_;
};

} // namespace

std::shared_ptr<const Recoverer> makeSampleRecoverer(std::shared_ptr<const Match> match,
                                                     std::shared_ptr<const Program> baseline,
                                                     const Job& job) {
    return std::make_shared<SampleRecoverer>(std::move(match), std::move(baseline), job);
}

} // namespace pgolens
