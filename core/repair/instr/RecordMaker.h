#pragma once

#include "core/correspond/CodePairing.h"
#include "core/infer/FlowEstimate.h"
#include "core/infer/Observations.h"
#include "core/match/instr/FlowCounts.h"
#include "core/repair/instr/CallCounts.h"
#include "core/repair/instr/TopUp.h"

#include <cstdint>
#include <optional>
#include <vector>

namespace pgolens {

/// A record with the function that it was taken from, and with that function's pairs in today's.
struct TrainedFunction {
    const Function& code;
    const InstrRecord& record;
    const CodePairing& pairing;
};

/// A record for one of today's functions. Its value targets have their trained names.
struct MadeRecord {
    InstrRecord record;
    EstimatedFlow flow;

    std::uint64_t estimatedWeight() const;
};

/// How often a function is entered, where that is not what its own record says.
struct Entries {
    std::uint64_t count = 0;
    bool isEstimated = false;
};

/// Makes instrumentation records for today's functions.
class RecordMaker {
public:
    /// `topUp` may be null.
    RecordMaker(const InstrProfile& profile, const Observations& observations, const CallCounts& calls,
                const TopUp* topUp)
        : profile_(profile), observations_(observations), calls_(calls), topUp_(topUp) {}

    /// From the function's own trained version, if `trained` is not null, and from all that training saw of
    /// its source elsewhere. Without `entries`, it is entered as often as those counts need.
    MadeRecord make(FunctionRef function, const TrainedFunction* trained,
                    std::optional<Entries> entries = {}) const;
    /// For a record whose code is unknown: estimates, scaled to its weight, with its values if they fit the
    /// sites.
    MadeRecord guess(const InstrRecord& stale, FunctionRef function) const;
    /// `record`, which fits `function`, with its corrupt counters worked out from the others. None if they do
    /// not tell.
    std::optional<MadeRecord> mend(const InstrRecord& record, FunctionRef function) const;

private:
    FlowEvidence gatherEvidence(FunctionRef function, const TrainedFunction* trained,
                                const FlowCounts& counts, std::optional<Entries> entries) const;
    void addCallees(FunctionRef function, FlowEvidence& evidence) const;
    std::vector<std::uint64_t> countSelects(const Function& function, const TrainedFunction* trained,
                                            const FlowCounts& counts, const Flow& flow) const;
    void addValues(const Function& function, const TrainedFunction* trained, const FlowCounts& counts,
                   MadeRecord& made) const;

    const InstrProfile& profile_;
    const Observations& observations_;
    const CallCounts& calls_;
    const TopUp* topUp_;
};

} // namespace pgolens
