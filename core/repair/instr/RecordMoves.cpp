#include "core/repair/instr/RecordMoves.h"

#include "core/correspond/Confidence.h"
#include "core/profile/CorruptCounters.h"
#include "core/repair/Comparisons.h"
#include "core/repair/instr/RecordValues.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace pgolens {
namespace {

/// Counts that are only scaled static estimates stay below the confidence from which repair applies a
/// proposal.
constexpr double confidenceOfGuess = 0.2;
/// An equal hash may still hide swapped branches, which only a baseline shows.
constexpr double confidenceOfEqualHash = 0.98;

} // namespace

RecordMoves::RecordMoves(const Match& match, const Program* baseline, const Departures* departures,
                         const Correspondence& correspondence)
    : match_(match), records_(recordsOf(*match.profile, match.kind)), baseline_(baseline),
      correspondence_(correspondence), losses_(match, baseline, departures, correspondence),
      observations_(correspondence), calls_(*match.program) {
    if (!baseline || profile().isCoverage || (losses_.records.empty() && losses_.unprofiled.empty()))
        return;
    learnFromTraining();
    findInheritedEntries();
}

void RecordMoves::learnFromTraining() {
    llvm::ArrayRef<Loss> losses = losses_.records;
    for (const auto [index, function] : llvm::enumerate(match_.functions)) {
        FunctionRef today = function->code;
        if (!losses.empty() && losses.front().id == FunctionId(index))
            today = losses.consume_front().placement.code;
        if (!function->record || function->weights.total() >= leastCorruptCount)
            continue;
        const InstrRecord record = recordOf(FunctionId(index));
        const std::vector<FunctionRef> trained = trainedFunctions(baseline_, profile(), record);
        if (trained.empty() || (!record.counters.empty() && isHotnessMark(record.counters.front())))
            continue;
        if (observations_.canLearnFrom(*trained.front().definition)) {
            const std::shared_ptr<const Function> code = trained.front().definition->borrow();
            const FlowCounts counts = spreadCounters(*code, profile(), record.counters);
            observations_.learn(*code, counts, valuesBySite(*code, record));
            if (today)
                calls_.addTrainedEntries(today.summary(), counts.entry);
        } else if (today && function->weights.total() == 0) {
            calls_.addTrainedEntries(today.summary(), 0);
        } else if (today) {
            calls_.addTrainedEntries(today.summary(), [this, id = FunctionId(index), code = trained.front()] {
                return spreadCounters(*code, profile(), recordOf(id).counters).entry;
            });
        }
    }
}

void RecordMoves::findInheritedEntries() {
    calls_.countCallsIn(losses_.unprofiled);
    std::vector<FunctionRef> newFunctions;
    llvm::copy_if(losses_.unprofiled, std::back_inserter(newFunctions),
                  [&](const FunctionRef& function) { return !calls_.isTrained(function.summary()); });
    // Callees first, so that a wrapper learns from the function that it calls.
    const std::vector<FunctionRef> order = callersFirst(*match_.program, newFunctions);
    for (const FunctionRef& function : llvm::reverse(order))
        if (function.summary().takesProfile && !calls_.isTrained(function.summary()))
            calls_.setInheritedEntries(*function,
                                       makerWith(nullptr).make(function, nullptr).flow.counts.edges.front());
}

std::optional<RecordMove> RecordMoves::makeMove(const Loss& loss, FunctionRef code, const Pins& pins) const {
    RecordMove move = {RecordMove::Way::Paired, recordOf(loss.id), loss.before, code};
    if (hasCorruptCounter(move.record.counters)) {
        std::optional<MadeRecord> mended =
            loss.before ? makerWith(nullptr).mend(move.record, loss.before) : std::nullopt;
        if (!mended)
            return std::nullopt;
        move.record = std::move(mended->record);
    }
    if (loss.before && !profile().isCoverage) {
        move.pairing = pairCode(*loss.before, *code, correspondence_, pins);
        move.confidence = confidence::function.at(
            move.pairing.confidence(spreadCounters(*loss.before, profile(), move.record.counters).blocks));
        move.evidence = describePairing(move.pairing);
    } else if (recordFits(move.record, code.summary(), profile())) {
        move.way = RecordMove::Way::Renamed;
        move.confidence = confidenceOfEqualHash;
        move.evidence = "the same hash and counters";
    } else if (!profile().isCoverage) {
        move.way = RecordMove::Way::Guessed;
        move.confidence = confidenceOfGuess;
        move.evidence = "without its trained code only its total is known, and its branches are estimated";
    } else {
        return std::nullopt;
    }
    return move;
}

const RecordMove* RecordMoves::moveOnto(const Loss& loss, FunctionRef code, const Pins& pins) const {
    const std::optional<RecordMove>& move =
        moves_.get({loss.id, code.definition, pins}, [&] { return makeMove(loss, code, pins); });
    return move ? &*move : nullptr;
}

const MadeRecord& RecordMoves::resultOf(const RecordMove& move, const TopUp* topUp) const {
    return results_.get({&move, topUp}, [&] {
        if (move.way == RecordMove::Way::Guessed)
            return makerWith(topUp).guess(move.record, move.after);
        if (move.way == RecordMove::Way::Paired) {
            const TrainedFunction trained = {*move.before, move.record, move.pairing};
            return makerWith(topUp).make(move.after, &trained);
        }
        FlowCounts counts = spreadCounters(*move.after, profile(), move.record.counters);
        MadeRecord made = {move.record, {{std::move(counts.blocks), std::move(counts.edges)}}};
        made.record.key = move.after->key;
        return made;
    });
}

MadeRecord RecordMoves::rescale(const RecordMove& move, const TopUp* topUp, Entries entries) const {
    if (move.way != RecordMove::Way::Paired)
        return resultOf(move, topUp);
    const TrainedFunction trained = {*move.before, move.record, move.pairing};
    return makerWith(topUp).make(move.after, &trained, entries);
}

const TopUp* RecordMoves::topUpFrom(const std::shared_ptr<const Profile>& profile) const {
    return profile
               ? topUps_.get(profile.get(), [&] { return std::make_unique<TopUp>(profile, match_); }).get()
               : nullptr;
}

} // namespace pgolens
