#include "core/repair/instr/InstrRecoverer.h"

#include "core/match/CodeFacts.h"
#include "core/match/instr/RecordMatcher.h"
#include "core/profile/CorruptCounters.h"
#include "core/program/StoredOrder.h"
#include "core/repair/Comparisons.h"
#include "core/repair/instr/RecordSet.h"
#include "core/repair/instr/RepairedRecords.h"
#include "core/repair/instr/RepairedState.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <atomic>

namespace pgolens {
namespace {

/// Two counts that are closer than this part of the larger one differ only by rounding.
constexpr std::uint64_t partsOfRounding = 1000;
/// A short run of today's code gives the branches of a record of which only the total was known.
constexpr double confidenceOfToppedUpGuess = 0.8;

bool differs(llvm::ArrayRef<std::uint64_t> left, llvm::ArrayRef<std::uint64_t> right) {
    return !std::ranges::equal(left, right, [](std::uint64_t one, std::uint64_t other) {
        return llvm::AbsoluteDifference(one, other) <= std::max(one, other) / partsOfRounding;
    });
}

/// Whether the compiler, given `record`, puts counts or values in other places than `repaired` has them.
bool misplaces(const InstrRecord& record, const InstrRecord& repaired) {
    const auto heaviestValues = [](const InstrRecord& of) {
        std::vector<std::uint64_t> values;
        for (const ValueSite& site : llvm::concat<const ValueSite>(of.valueSites[0], of.valueSites[1]))
            values.push_back(site.empty() ? 0 : site.front().value);
        return values;
    };
    return differs(record.counters, repaired.counters) || heaviestValues(record) != heaviestValues(repaired);
}

/// What one set of decisions leads to.
struct Outcome {
    Outcome(Decisions decisions, RecoveryOptions options, std::vector<RecordStep> steps,
            const RecordMoves& moves, const Job& job)
        : decisions(std::move(decisions)), options(std::move(options)), steps(std::move(steps)),
          repaired(moves, this->steps, moves.topUpFrom(this->options.topUp), job) {}

    Decisions decisions;
    RecoveryOptions options;
    std::vector<RecordStep> steps;
    RepairedRecords repaired;
};

class InstrRecoverer final : public BasicRecoverer {
public:
    InstrRecoverer(RepairSubject subject, const Job& job)
        : BasicRecoverer(std::move(subject), job),
          matcher_(*match().profile->instr, match().program.get(), match().options.isBrief) {
        if (!needsRepair({}))
            return;
        const std::vector<Loss>& losses = moves(job).losses().records;
        const auto codeOf = [&](std::size_t index) { return losses[index].placement.code.definition; };
        forEachAsStored(job, losses.size(), codeOf, [&](std::size_t index) {
            if (const RecordStep step = stepFor(losses[index], {}, {}); step.action == Action::Move)
                moves().resultOf(*step.move, nullptr);
        });
    }

    Recovery recover(const Decisions& decisions, const RecoveryOptions& options) const override {
        Draft draft = {match()};
        if (!needsRepair(options))
            return finish(std::move(draft), decisions);
        const std::shared_ptr<const Outcome> outcome = outcomeOf(decisions, options);
        const std::vector<RecordStep>& steps = outcome->steps;
        const RepairedRecords& repaired = outcome->repaired;
        showRecords(repaired, targetNames(steps), draft);
        for (const RecordStep& step : steps)
            showStep(step, draft);
        return finish(std::move(draft), decisions);
    }

    Comparison compare(const Proposal& proposal, const Decisions& decisions,
                       const RecoveryOptions& options) const override {
        const TopUp* topUp = moves().topUpFrom(options.topUp);
        const std::shared_ptr<const Outcome> outcome = outcomeOf(decisions, options);
        const std::vector<RecordStep>& steps = outcome->steps;
        const RepairedRecords& repaired = outcome->repaired;
        const FunctionMatch& function = match()[proposal.function];
        const auto step =
            llvm::find_if(steps, [&](const RecordStep& each) { return each.loss->id == proposal.function; });
        const RecordMove* move = step == steps.end() ? nullptr : step->move;

        RepairedRecords::Written written = writtenFor(proposal.function, repaired);
        if (!written.made && move)
            written = {move->after, &moves().resultOf(*move, topUp)};
        if (step == steps.end() && !written.made)
            return compareCode({}, {function.code, function.blockCounts}, nullptr);
        const FunctionRef before = step == steps.end() ? FunctionRef() : step->loss->before;
        const std::vector<std::uint64_t> oldCounts =
            before ? spreadCounters(*before, moves().profile(),
                                    (move ? move->record : moves().recordOf(proposal.function)).counters)
                         .blocks
                   : std::vector<std::uint64_t>();
        return compareCode({before, oldCounts},
                           written.made ? CountedCode::of(written.code, written.made->flow) : CountedCode(),
                           move && move->way == RecordMove::Way::Paired ? &move->pairing : nullptr);
    }

    Profile repair(const Decisions& decisions, const RecoveryOptions& options) const override {
        Profile profile = unsavedCopy();
        if (!needsRepair(options))
            return profile;
        const std::shared_ptr<const Outcome> outcome = outcomeOf(decisions, options);
        const std::vector<RecordStep>& steps = outcome->steps;
        const RepairedRecords& repaired = outcome->repaired;
        std::vector<InstrRecord> made;
        std::vector<InstrRecord> passed;
        for (const auto [index, function] : llvm::enumerate(match().functions)) {
            const auto replacement = repaired.replacements().find(FunctionId(index));
            const bool isReplaced = replacement != repaired.replacements().end();
            if (isReplaced && replacement->second.made)
                made.push_back(replacement->second.made->record);
            if (function->record && (!isReplaced || repaired.keepsOriginal(FunctionId(index))))
                passed.push_back(moves().recordOf(FunctionId(index)));
        }
        for (const RepairedRecords::Written& addition : repaired.additions())
            made.push_back(addition.made->record);
        profile.instr = std::make_shared<const InstrProfile>(withRepairedRecords(
            *profile.instr, match().kind, std::move(made), std::move(passed), targetNames(steps)));
        return profile;
    }

private:
    bool needsRepair(const RecoveryOptions& options) const {
        return baseline() || options.topUp ||
               llvm::any_of(match().functions, [](const std::shared_ptr<const FunctionMatch>& function) {
                   return function->record && (function->state != State::Matched ||
                                               function->name != function->code.summary().key ||
                                               function->weights.total() >= leastCorruptCount);
               });
    }

    const RecordMoves& moves() const { return moves(makeJob()); }
    const RecordMoves& moves(const Job& job) const {
        std::call_once(movesMade_,
                       [&] { moves_.emplace(match(), baseline(), departures(), correspondence(job), job); });
        return *moves_;
    }

    Placement placementFor(const Loss& loss, const Decision& decision) const {
        const Name picked(decision.function);
        if (!picked.empty())
            for (const FunctionRef& function : llvm::concat<const FunctionRef>(
                     match().program->withKey(picked), match().program->named(picked)))
                if (function->takesProfile)
                    return {function, 1, "picked by you"};
        return loss.placement;
    }

    RecordStep stepFor(const Loss& loss, const Decisions& decisions, const RecoveryOptions& options) const {
        const FunctionMatch& function = match()[loss.id];
        const auto assess = [&](const Decision& decision, const RecordMove*& move) {
            const Placement placement = placementFor(loss, decision);
            Assessment assessment = {nullptr, placement.confidence, placement.evidence};
            assessment.isDead =
                loss.isAccountedFor && (!placement.code || placement.code.summary().key != function.name);
            move = placement.code ? moves().moveOnto(loss, placement.code, decision.pins) : nullptr;
            if (!move)
                return assessment;
            assessment.after = correspondence().after().find(sourceName(placement.code->name).guid());
            const TopUp* topUp = moves().topUpFrom(options.topUp);
            if (move->way == RecordMove::Way::Guessed && topUp && topUp->find(*move->after))
                assessment.addMove(confidenceOfToppedUpGuess, "the top-up run, scaled to its total", {});
            else
                assessment.addMove(move->confidence, move->evidence, move->pairing.unusedPins);
            return assessment;
        };
        RecordStep step = {plan<RecordMove>(keyOf(function.name, function.guid), decisions, options, assess),
                           &loss};
        if (step.move && function.state == State::Matched && function.code == step.move->after &&
            (function.code->key == function.name || function.code->olderKey == function.name) &&
            !isSuspect(step) &&
            (step.isHeldBack() || moves().resultOf(*step.move, nullptr).estimatedWeight() == 0))
            step.action = Action::Keep;
        return step;
    }

    /// Whether the compiler takes the record, but should not.
    bool isSuspect(const RecordStep& step) const {
        const FunctionMatch& function = match()[step.loss->id];
        if (function.state != State::Matched || function.weights.total() == 0)
            return false;
        return !step.move || step.move->after != function.code ||
               misplaces(step.move->record, moves().resultOf(*step.move, nullptr).record);
    }

    /// The latest is kept, since the repair and each comparison follow a recovery with the same decisions.
    std::shared_ptr<const Outcome> outcomeOf(const Decisions& decisions,
                                             const RecoveryOptions& options) const {
        std::shared_ptr<const Outcome> outcome = latest_.load();
        if (outcome && outcome->decisions == decisions && outcome->options == options)
            return outcome;
        std::vector<RecordStep> steps;
        for (const Loss& loss : moves().losses().records)
            steps.push_back(stepFor(loss, decisions, options));
        outcome = std::make_shared<const Outcome>(decisions, options, std::move(steps), moves(), makeJob());
        latest_ = outcome;
        return outcome;
    }

    TargetNames targetNames(llvm::ArrayRef<RecordStep> steps) const {
        TargetNames names;
        for (const RecordStep& step : steps)
            if (const Name name = match()[step.loss->id].name;
                step.action == Action::Move && step.move->after->key != name)
                names.emplace(name.guid(), step.move->after->key);
        addRenamedVTables(moves().profile(), *match().program, names);
        return names;
    }

    RepairedRecords::Written writtenFor(FunctionId id, const RepairedRecords& repaired) const {
        if (const auto found = repaired.replacements().find(id); found != repaired.replacements().end())
            return found->second;
        for (const RepairedRecords::Written& addition : repaired.additions())
            if (match()[id].code && addition.code->key == match()[id].code->key && !match()[id].record)
                return addition;
        return {};
    }

    /// Gives the functions of the match the counts of the repaired profile.
    void showRecords(const RepairedRecords& repaired, const TargetNames& names, Draft& draft) const {
        const auto countedAs = [&](const FunctionMatch& original, const RepairedRecords::Written& written) {
            InstrRecord record = written.made->record;
            renameTargets(record, names);
            return withCountsOf(original, matcher_.match(record, written.code), *written.made);
        };
        for (const auto& [id, written] : repaired.replacements()) {
            FunctionMatch function = written.made ? countedAs(match()[id], written) : match()[id];
            if (!written.made)
                function.repair = {};
            if (repaired.keepsOriginal(id))
                function.repair += match()[id].repair;
            draft.replace(id, std::move(function));
        }
        if (repaired.additions().empty())
            return;
        llvm::DenseMap<Name, FunctionId> unprofiled;
        for (const auto [index, function] : llvm::enumerate(match().functions))
            if (!function->record && function->code)
                unprofiled.try_emplace(function->code.summary().key, index);
        for (const RepairedRecords::Written& addition : repaired.additions()) {
            const auto listed = unprofiled.find(addition.code->key);
            if (listed == unprofiled.end()) {
                draft.match.functions.push_back(std::make_shared<const FunctionMatch>(countedAs(
                    unprofiledFunction(addition.code, addition.code->key, match().kind), addition)));
                continue;
            }
            draft.replace(listed->second, countedAs(match()[listed->second], addition));
            unprofiled.erase(listed);
        }
    }

    void showStep(const RecordStep& step, Draft& draft) const {
        const FunctionId id = step.loss->id;
        const bool isMisplaced = step.action != Action::Keep && isSuspect(step);
        Proposal proposal =
            step.propose(id, isMisplaced ? match()[id].weights.total() : match()[id].weights.lost());
        proposal.before = step.loss->before;
        if (step.move) {
            proposal.after = step.move->after;
            proposal.newName = step.move->after->key;
        }
        if (isMisplaced)
            draft.replace(id, asSuspect(draft.match[id]));
        else if (proposal.applied && match()[id].state != State::Matched)
            draft.replace(id, asRepaired(draft.match[id], proposal,
                                         draft.match[id].repair.measured == 0 && proposal.loss > 0 &&
                                             step.move->way == RecordMove::Way::Guessed));
        draft.noteUnusedPins(step);
        if (proposal.loss > 0)
            draft.proposals.push_back(std::move(proposal));
    }

    RecordMatcher matcher_;
    mutable std::once_flag movesMade_;
    mutable std::optional<RecordMoves> moves_;
    mutable std::atomic<std::shared_ptr<const Outcome>> latest_;
};

} // namespace

std::shared_ptr<const Recoverer> makeInstrRecoverer(RepairSubject subject, const Job& job) {
    return std::make_shared<InstrRecoverer>(std::move(subject), job);
}

} // namespace pgolens
