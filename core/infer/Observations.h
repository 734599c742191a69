#pragma once

#include "core/correspond/Correspondence.h"
#include "core/correspond/Outcomes.h"
#include "core/infer/FlowEvidence.h"
#include "core/match/instr/FlowCounts.h"
#include "core/profile/InstrProfile.h"

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

namespace pgolens {

/// The values that one site saw, in `executions` runs of it.
struct ObservedValues {
    ValueSite values;
    std::uint64_t executions = 0;
};

/// What training measured at each point of the source, wherever that code stood. Edits and inlining move code
/// between functions, so what has no partner in its own function may be known here. Of several trained
/// copies, those whose inline stacks agree most with today's count.
class Observations {
public:
    explicit Observations(const Correspondence& correspondence) : correspondence_(correspondence) {}

    /// False where `learn` would add nothing, which shows without the function's body.
    bool canLearnFrom(const Definition& trained) const;
    /// `values` are by `SiteId`, and null where the site has none.
    void learn(const Function& trained, const FlowCounts& counts, llvm::ArrayRef<const ValueSite*> values);

    /// Adds to what `evidence` lacks.
    void recallFlow(const Function& function, FlowEvidence& evidence) const;
    /// By `SelectId`: the share of its true side.
    std::vector<std::optional<double>> recallSelects(const Function& function) const;
    /// By `SiteId`; null where nothing is known.
    std::vector<const ObservedValues*> recallValues(const Function& function) const;

private:
    class Recall;
    struct ObservedChoice {
        BranchChoice choice;
        std::vector<std::uint64_t> counts;
    };
    void add(std::uint64_t key, const ObservedChoice& observed);

    const Correspondence& correspondence_;
    std::unordered_map<std::uint64_t, std::uint64_t> counts_;
    std::unordered_map<std::uint64_t, ObservedChoice> choices_;
    std::unordered_map<std::uint64_t, ObservedValues> values_;
};

} // namespace pgolens
