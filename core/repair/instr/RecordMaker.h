#pragma once

#include "core/repair/instr/BranchMemory.h"

namespace pgolens {

/// A record with the function that it was taken from.
struct TrainedFunction {
    const Function& code;
    const InstrRecord& record;
    FlowCounts counts;
};

/// Makes instrumentation records for today's functions. Value targets keep their old names.
class RecordMaker {
public:
    RecordMaker(const InstrProfile& profile, std::uint64_t totalWeight, const BranchMemory& memory)
        : profile_(profile), totalWeight_(totalWeight), memory_(memory) {}

    /// The trained function's counts, moved onto `function`.
    InstrRecord carry(const TrainedFunction& trained, const Function& function,
                      const CodePairing& pairing) const;
    /// For a function of which only the number of calls is known.
    InstrRecord estimate(const Function& function, std::uint64_t entryCount) const;
    /// For a record whose code is unknown: estimates, scaled to its weight, with its values if they fit the
    /// sites.
    InstrRecord guess(const InstrRecord& stale, const Function& function) const;
    /// `record`, which fits `function`, with its corrupt counters worked out from the others.
    InstrRecord mend(InstrRecord record, const Function& function) const;

private:
    /// What is known of today's selects and sites, by their indices.
    struct Details {
        explicit Details(const Function& function)
            : selectShares(function.selects.size()), values(function.sites.size()),
              valueScales(function.sites.size()) {}
        std::vector<std::optional<double>> selectShares;
        std::vector<const ValueSite*> values;
        /// The executions that `values` were measured over.
        std::vector<std::optional<std::uint64_t>> valueScales;
    };
    /// Large guesses would raise the program's hot threshold, and so turn measured code lukewarm.
    Flow estimateModestly(const Function& function, FlowEvidence evidence, std::uint64_t measured) const;
    InstrRecord assemble(const Function& function, const Flow& flow, const Details& details) const;

    const InstrProfile& profile_;
    std::uint64_t totalWeight_;
    const BranchMemory& memory_;
};

} // namespace pgolens
