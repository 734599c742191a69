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
/// Records are studied in parallel and then learnt in order, this many at a time.
constexpr std::size_t recordsAtOnce = 2048;

MadeRecord makePaired(const RecordMaker& maker, const RecordMove& move, std::optional<Entries> entries) {
    const std::shared_ptr<const Function> code = move.before.definition->borrow();
    const TrainedFunction trained = {*code, move.record, move.pairing};
    return maker.make(move.after, &trained, entries);
}

} // namespace

RecordMoves::RecordMoves(const Match& match, const Program* baseline, const Departures* departures,
                         const Correspondence& correspondence, const Job& job)
    : match_(match), records_(recordsOf(*match.profile, match.kind)), baseline_(baseline),
      correspondence_(correspondence), losses_(match, baseline, departures, correspondence, job),
      observations_(correspondence), calls_(*match.program) {
    if (!baseline || profile().isCoverage || (losses_.records.empty() && losses_.unprofiled.empty()))
        return;
    learnFromTraining(job);
    if (!job.isCancelled())
        findInheritedEntries();
}

RecordMoves::Training RecordMoves::trainingOf(FunctionId id) const {
    const FunctionMatch& function = match_[id];
    if (!function.record || function.weights.total() >= leastCorruptCount)
        return {};
    const InstrRecord record = recordOf(id);
    const FunctionRef trained = firstTrainedFunction(*baseline_, profile(), record);
    if (!trained || (!record.counters.empty() && isHotnessMark(record.counters.front())))
        return {};
    if (!observations_.canLearnFrom(*trained.definition))
        return {trained, function.weights.total() == 0 ? std::optional<std::uint64_t>(0) : std::nullopt};
    const std::shared_ptr<const Function> code = trained.definition->borrow();
    const FlowCounts counts = spreadCounters(*code, profile(), record.counters);
    return {trained, counts.entry, observations_.lessonOf(*code, counts, valuesBySite(*code, record))};
}

void RecordMoves::learnFromTraining(const Job& job) {
    llvm::ArrayRef<Loss> losses = losses_.records;
    for (std::size_t first = 0; first < match_.functions.size(); first += recordsAtOnce) {
        std::vector<Training> batch(std::min(recordsAtOnce, match_.functions.size() - first));
        job.forEachRun(batch.size(),
                       [&](std::size_t index) { batch[index] = trainingOf(FunctionId(first + index)); });
        for (const auto [index, training] : llvm::enumerate(batch)) {
            const FunctionId id(first + index);
            FunctionRef today = match_[id].code;
            if (!losses.empty() && losses.front().id == id)
                today = losses.consume_front().placement.code;
            observations_.learn(std::move(training.lesson));
            if (today && training.entries)
                calls_.addTrainedEntries(today.summary(), *training.entries);
            else if (today && training.code)
                calls_.addTrainedEntries(today.summary(), [this, id, code = training.code] {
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
        const std::shared_ptr<const Function> trained = loss.before.definition->borrow();
        move.pairing = pairCode(*trained, *code, correspondence_, pins);
        move.confidence = confidence::function.at(
            move.pairing.confidence(spreadCounters(*trained, profile(), move.record.counters).blocks));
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
        if (move.way == RecordMove::Way::Paired)
            return makePaired(makerWith(topUp), move, std::nullopt);
        FlowCounts counts = spreadCounters(*move.after, profile(), move.record.counters);
        MadeRecord made = {move.record, {{std::move(counts.blocks), std::move(counts.edges)}}};
        made.record.key = move.after->key;
        return made;
    });
}

MadeRecord RecordMoves::rescale(const RecordMove& move, const TopUp* topUp, Entries entries) const {
    if (move.way != RecordMove::Way::Paired)
        return resultOf(move, topUp);
    return makePaired(makerWith(topUp), move, entries);
}

const TopUp* RecordMoves::topUpFrom(const std::shared_ptr<const Profile>& profile) const {
    return profile
               ? topUps_.get(profile.get(), [&] { return std::make_unique<TopUp>(profile, match_); }).get()
               : nullptr;
}

} // namespace pgolens
