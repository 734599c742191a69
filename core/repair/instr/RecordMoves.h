#pragma once

#include "core/repair/Plan.h"
#include "core/repair/instr/Losses.h"
#include "core/repair/instr/RecordMaker.h"
#include "core/support/Job.h"
#include "core/support/Memo.h"

#include <memory>
#include <optional>
#include <string>
#include <tuple>

namespace pgolens {

/// How one record goes onto one of today's functions.
struct RecordMove {
    enum class Way : std::uint8_t {
        /// Block by block, through `pairing`.
        Paired,
        /// It fits as it is, under another name.
        Renamed,
        /// Only its total is known.
        Guessed,
    };
    Way way = Way::Paired;
    /// With its corrupt counters mended, where that is possible.
    InstrRecord record;
    FunctionRef before;
    FunctionRef after;
    CodePairing pairing;
    /// That the counts are in the right places, if this is the right function.
    double confidence = 0;
    std::string evidence;
};

/// What an instrumentation repair keeps between one set of decisions and the next. Safe to use from several
/// threads.
class RecordMoves {
public:
    /// `baseline` and `departures` may be null.
    RecordMoves(const Match& match, const Program* baseline, const Departures* departures,
                const Correspondence& correspondence, const Job& job);

    const Match& match() const { return match_; }
    const InstrProfile& profile() const { return *match_.profile->instr; }
    const Program* baseline() const { return baseline_; }
    const Correspondence& correspondence() const { return correspondence_; }
    const Losses& losses() const { return losses_; }
    const CallCounts& calls() const { return calls_; }

    InstrRecord recordOf(FunctionId id) const { return records_.record(*match_[id].record); }
    /// Null if the record cannot be put onto `code`.
    const RecordMove* moveOnto(const Loss& loss, FunctionRef code, const Pins& pins) const;
    /// The record that a move gives, entered as often as it was in training.
    const MadeRecord& resultOf(const RecordMove& move, const TopUp* topUp) const;
    /// The same for other `entries`.
    MadeRecord rescale(const RecordMove& move, const TopUp* topUp, Entries entries) const;

    RecordMaker makerWith(const TopUp* topUp) const { return {profile(), observations_, calls_, topUp}; }
    /// Null without a profile.
    const TopUp* topUpFrom(const std::shared_ptr<const Profile>& profile) const;

private:
    /// What one record tells of the trained code.
    struct Training {
        FunctionRef code;
        /// Nothing if it takes a body that has no other use.
        std::optional<std::uint64_t> entries;
        Observations::Lesson lesson;
    };

    Training trainingOf(FunctionId id) const;
    void learnFromTraining(const Job& job);
    void findInheritedEntries();
    std::optional<RecordMove> makeMove(const Loss& loss, FunctionRef code, const Pins& pins) const;

    const Match& match_;
    const InstrRecords& records_;
    const Program* baseline_;
    const Correspondence& correspondence_;
    Losses losses_;
    Observations observations_;
    CallCounts calls_;
    Memo<std::tuple<FunctionId, const Definition*, Pins>, std::optional<RecordMove>> moves_;
    Memo<std::pair<const RecordMove*, const TopUp*>, MadeRecord> results_;
    Memo<const Profile*, std::unique_ptr<TopUp>> topUps_;
};

} // namespace pgolens
