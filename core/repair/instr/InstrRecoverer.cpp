#include "core/repair/instr/InstrRecoverer.h"

#include "core/match/instr/RecordMatcher.h"
#include "core/profile/CorruptCounters.h"
#include "core/repair/BasicRecoverer.h"
#include "core/repair/Comparisons.h"
#include "core/repair/instr/Losses.h"
#include "core/repair/instr/NewCode.h"
#include "core/repair/instr/RecordSet.h"
#include "core/repair/instr/RepairedState.h"
#include "core/support/Memo.h"

namespace pgolens {
namespace {

/// The confidence in counts that are only scaled static estimates.
constexpr double guessConfidence = 0.2;

/// One record, moved onto one of today's functions.
struct Move {
    /// For a guess, the stale one; see `recordOf`.
    InstrRecord record;
    std::optional<CodePairing> pairing;
    /// That the counts are in the right places, if this is the right function.
    double confidence = 0;
    std::string evidence;
    bool isGuess = false;
};

/// What one set of decisions makes of a loss.
struct Step {
    Proposal proposal;
    /// Null if the record has no place, or needs no change.
    const Move* move = nullptr;
};

/// Whether two sets of counts differ by more than rounding.
bool differs(llvm::ArrayRef<std::uint64_t> left, llvm::ArrayRef<std::uint64_t> right) {
    return !std::ranges::equal(left, right, [](std::uint64_t one, std::uint64_t other) {
        return llvm::AbsoluteDifference(one, other) <= std::max(one, other) / 1000;
    });
}

class InstrRecoverer final : public BasicRecoverer {
public:
    InstrRecoverer(std::shared_ptr<const Match> compilers, std::shared_ptr<const Program> trained,
                   const Job& job)
        : BasicRecoverer(std::move(compilers), std::move(trained), job), profile_(*match().profile->instr),
          matcher_(profile_, match().program.get()) {
        const bool hasMisfits =
            llvm::any_of(match().functions, [](const std::shared_ptr<const FunctionMatch>& function) {
                return function->record &&
                       (function->state != State::Matched || function->name != function->code->key ||
                        function->weights.total() >= leastCorruptCount);
            });
        if (!baseline() && !hasMisfits)
            return;
        losses_.emplace(match(), baseline(), revisions(job));
        memory_.emplace(revisions().renames());
        maker_.emplace(profile_, match().weights.total(), *memory_);
        if (baseline() && !losses_->vacancies.empty())
            learnBranches();
        job.forEach(losses_->records.size(),
                    [this](std::size_t index) { stepFor(losses_->records[index], {}, {}); });
    }

    Recovery recover(const Decisions& decisions, const RecoveryOptions& options) const override {
        Draft draft = {match()};
        const std::vector<Step> steps = plan(decisions, options);
        const TargetNames names = targetNames(steps);
        for (const auto& [proposal, move] : steps) {
            if (proposal.applied && (proposal.loss > 0 || match()[proposal.function].state != State::Matched))
                draft.replace(proposal.function, repairedMatch(proposal, *move, names));
            else if (proposal.loss > 0 && match()[proposal.function].state == State::Matched)
                draft.replace(proposal.function, asSuspect(match()[proposal.function]));
            if (move && move->pairing)
                draft.noteUnusedPins(proposal.key, move->pairing->unusedPins);
            if (proposal.loss > 0)
                draft.proposals.push_back(proposal);
        }
        return finish(std::move(draft), decisions);
    }

    Comparison compare(const Proposal& proposal, const Decisions& decisions,
                       const RecoveryOptions&) const override {
        const auto loss = std::ranges::lower_bound(losses_->records, proposal.function, {}, &Loss::id);
        const auto [current, move] = stepFor(*loss, decisions, {});
        const auto countsOf = [this](FunctionRef code, const InstrRecord& record) {
            return code ? spreadCounters(*code, profile_, record.counters).blocks
                        : std::vector<std::uint64_t>();
        };
        return compareCode({loss->before, countsOf(loss->before, soundRecord(loss->id, loss->before))},
                           {current.after, move ? countsOf(current.after, recordOf(*move, current))
                                                : std::vector<std::uint64_t>()},
                           move && move->pairing ? &*move->pairing : nullptr);
    }

    Profile repair(const Decisions& decisions, const RecoveryOptions& options) const override {
        Profile repaired = unsavedCopy();
        if (!losses_)
            return repaired;
        const std::vector<Step> steps = plan(decisions, options);
        std::vector<const Step*> moved(match().functions.size());
        for (const Step& step : steps)
            moved[step.proposal.function.index()] = step.proposal.applied ? &step : nullptr;

        NewCode newCode(profile_, *maker_, newFunctions(steps));
        std::vector<InstrRecord> records;
        for (const auto [index, function] : llvm::enumerate(match().functions)) {
            if (!function->record)
                continue;
            const Step* step = moved[index];
            const FunctionRef code = step                            ? step->proposal.after
                                     : function->blockCounts.empty() ? FunctionRef()
                                                                     : function->code;
            InstrRecord record =
                step ? recordOf(*step->move, step->proposal) : soundRecord(FunctionId(index), code);
            if (code)
                newCode.addCaller(*code, spreadCounters(*code, profile_, record.counters).blocks);
            // A corrupt counter that cannot be worked out takes its record along: left in, it makes all else
            // cold.
            if (!hasCorruptCounter(record.counters))
                records.push_back(std::move(record));
        }
        llvm::append_range(records, newCode.estimate());
        repaired.instr = std::make_shared<const InstrProfile>(
            withRecords(profile_, std::move(records), targetNames(steps)));
        return repaired;
    }

private:
    void learnBranches() {
        for (const FunctionRef& function : losses_->vacancies)
            memory_->prepareFor(*function);
        for (const Loss& loss : losses_->records)
            if (match()[loss.id].state == State::Matched)
                memory_->prepareFor(*loss.placement.code);
        for (const std::shared_ptr<const FunctionMatch>& function : match().functions) {
            if (function->weights.total() == 0 && function->state == State::Matched && function->record)
                memory_->learnIdle(function->code->name);
            if (function->weights.total() == 0 || function->weights.total() >= leastCorruptCount)
                continue;
            const InstrRecord record = profile_.records->record(*function->record);
            if (const FunctionRef trained = trainedFunction(baseline(), profile_, record))
                memory_->learn(*trained, spreadCounters(*trained, profile_, record.counters), record);
        }
    }

    /// A function's record, with corrupt counters mended if the code that it fits is given.
    InstrRecord soundRecord(FunctionId id, FunctionRef code) const {
        InstrRecord record = profile_.records->record(*match()[id].record);
        return code && hasCorruptCounter(record.counters) ? maker_->mend(std::move(record), *code) : record;
    }

    std::optional<Move> makeMove(const Loss& loss, const Function& function, const Pins& pins) const {
        InstrRecord record = soundRecord(loss.id, loss.before);
        if (loss.before && !profile_.isCoverage) {
            CodePairing pairing = pairCode(*loss.before, function, revisions().renames(), pins);
            const TrainedFunction trained = {*loss.before, record,
                                             spreadCounters(*loss.before, profile_, record.counters)};
            // Even with few pairs, the function's entry count is right.
            const double confidence = 0.4 + 0.6 * pairing.confidence(trained.counts.blocks);
            const std::string evidence = describePairing(pairing);
            return Move{maker_->carry(trained, function, pairing), std::move(pairing), confidence, evidence};
        }
        if (matcher_.compare(record, function) == Mismatch::None) {
            record.key = function.key;
            return Move{std::move(record), std::nullopt, 0.98, "the same hash and counters"};
        }
        if (profile_.isCoverage || hasCorruptCounter(record.counters))
            return std::nullopt;
        return Move{std::move(record), std::nullopt, guessConfidence,
                    "without a baseline only its total is known, and its branches are estimated", true};
    }

    /// Guesses are seldom applied, so they are made only on demand.
    const InstrRecord& recordOf(const Move& move, const Proposal& proposal) const {
        if (!move.isGuess)
            return move.record;
        return guesses_.get(&move, [&] { return maker_->guess(move.record, *proposal.after); });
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

    Step stepFor(const Loss& loss, const Decisions& decisions, const RecoveryOptions& options) const {
        const FunctionMatch& function = match()[loss.id];
        Step step = {{keyOf(function.name, function.guid), loss.id, loss.before}};
        Proposal& proposal = step.proposal;
        const Decision& decision = decisionOn(proposal.key, decisions);
        const Placement placement = placementFor(loss, decision);
        proposal.loss = function.weights.lost();
        proposal.verdict = decision.verdict;
        proposal.evidence = placement.evidence;
        if (!placement.code)
            return step;
        const std::optional<Move>& move = moves_.get({loss.id, placement.code.function, decision.pins}, [&] {
            return makeMove(loss, *placement.code, decision.pins);
        });
        if (!move)
            return step;
        if (function.state == State::Matched) {
            const bool isSuspect = isMisplaced(function, loss, *move);
            if (!isSuspect &&
                (placement.code->key == function.name || placement.code->olderKey == function.name))
                return step;
            proposal.loss = isSuspect ? function.weights.total() : 0;
        }
        step.move = &*move;
        proposal.after = placement.code;
        proposal.newName = placement.code->key;
        proposal.confidence = placement.confidence * move->confidence;
        proposal.evidence = joinEvidence(placement.evidence, move->evidence);
        proposal.applied = isApplied(decision, proposal.confidence, options);
        return step;
    }

    /// Whether a record that the compiler takes puts counts or values in other places than they belong.
    bool isMisplaced(const FunctionMatch& function, const Loss& loss, const Move& move) const {
        const InstrRecord record = soundRecord(loss.id, loss.before);
        const auto tops = [](const InstrRecord& of) {
            std::vector<std::uint64_t> values;
            for (const ValueSite& site : llvm::concat<const ValueSite>(of.valueSites[0], of.valueSites[1]))
                values.push_back(site.empty() ? 0 : site.front().value);
            return values;
        };
        return function.weights.total() > 0 &&
               (differs(record.counters, move.record.counters) || tops(record) != tops(move.record));
    }

    std::vector<Step> plan(const Decisions& decisions, const RecoveryOptions& options) const {
        std::vector<Step> steps;
        if (losses_)
            for (const Loss& loss : losses_->records)
                steps.push_back(stepFor(loss, decisions, options));
        return steps;
    }

    TargetNames targetNames(llvm::ArrayRef<Step> steps) const {
        TargetNames names;
        for (const Step& step : steps)
            if (const Name name = match()[step.proposal.function].name;
                step.proposal.applied && step.proposal.newName != name)
                names.emplace(name.guid(), step.proposal.newName);
        if (losses_)
            addRenamedVTables(profile_, *match().program, names);
        return names;
    }

    /// Today's functions that the baseline lacks, and that no record was proposed for.
    std::vector<FunctionRef> newFunctions(llvm::ArrayRef<Step> steps) const {
        if (!baseline() || profile_.isCoverage)
            return {};
        llvm::DenseSet<std::pair<Name, std::uint64_t>> spokenFor;
        for (const Step& step : steps)
            if (step.proposal.applied || (step.move && step.proposal.verdict != Verdict::Open))
                spokenFor.insert({step.proposal.after->key, step.proposal.after->hash});
        std::vector<FunctionRef> functions;
        for (const FunctionRef& function : losses_->vacancies) {
            const auto isSame = [&](const FunctionRef& trained) { return trained->hash == function->hash; };
            if (!spokenFor.contains({function->key, function->hash}) &&
                llvm::none_of(baseline()->withKey(function->key), isSame))
                functions.push_back(function);
        }
        return functions;
    }

    FunctionMatch repairedMatch(const Proposal& proposal, const Move& move, const TargetNames& names) const {
        InstrRecord record = recordOf(move, proposal);
        renameTargets(record, names);
        return asRepaired(match()[proposal.function], matcher_.match(record, proposal.after), proposal,
                          move.isGuess);
    }

    const InstrProfile& profile_;
    RecordMatcher matcher_;
    // All absent for a profile that needs no repair.
    std::optional<Losses> losses_;
    std::optional<BranchMemory> memory_;
    std::optional<RecordMaker> maker_;
    Memo<std::tuple<FunctionId, const Function*, Pins>, std::optional<Move>> moves_;
    Memo<const Move*, InstrRecord> guesses_;
};

} // namespace

std::shared_ptr<const Recoverer> makeInstrRecoverer(std::shared_ptr<const Match> match,
                                                    std::shared_ptr<const Program> baseline, const Job& job) {
    return std::make_shared<InstrRecoverer>(std::move(match), std::move(baseline), job);
}

} // namespace pgolens
