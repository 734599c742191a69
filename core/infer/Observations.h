#pragma once

#include "core/correspond/Correspondence.h"
#include "core/correspond/Outcomes.h"
#include "core/infer/FlowEvidence.h"
#include "core/match/instr/FlowCounts.h"
#include "core/profile/InstrProfile.h"

#include <llvm/ADT/DenseMap.h>

#include <cstdint>
#include <deque>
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

    /// What one trained function measured, by the keys of its points.
    class Lesson {
        friend Observations;
        struct Choice {
            BranchChoice choice;
            llvm::SmallVector<std::uint64_t, 2> counts;
            llvm::SmallVector<std::uint64_t, 16> keys;
        };
        std::vector<std::pair<std::uint64_t, std::uint64_t>> counts;
        std::vector<Choice> choices;
        std::vector<std::pair<std::uint64_t, ObservedValues>> values;
    };

    /// False where its lesson would be empty, which shows without the function's body.
    bool canLearnFrom(const Definition& trained) const;
    /// `values` are by `SiteId`, and null where the site has none. This may run in many threads.
    Lesson lessonOf(const Function& trained, const FlowCounts& counts,
                    llvm::ArrayRef<const ValueSite*> values) const;
    void learn(Lesson lesson);

    /// Adds to what `evidence` lacks.
    void recallFlow(const Function& function, FlowEvidence& evidence) const;
    /// By `SelectId`: the share of its true side.
    std::vector<std::optional<double>> recallSelects(const Function& function) const;
    /// By `SiteId`; null where nothing is known.
    std::vector<const ObservedValues*> recallValues(const Function& function) const;

private:
    class Recall;
    struct ObservedChoice {
        const BranchChoice& choice;
        llvm::ArrayRef<std::uint64_t> counts;
    };
    /// Indices in `choices_` and `outcomes_`. A choice has a dozen keys, so each keeps little.
    struct ChoicePlace {
        std::uint32_t choice = 0;
        std::uint32_t firstOutcome = 0;
    };

    void add(const Lesson::Choice& observed);
    std::optional<ObservedChoice> choiceAt(std::uint64_t key) const;
    std::optional<std::uint64_t> countAt(std::uint64_t key) const;

    const Correspondence& correspondence_;
    llvm::DenseMap<std::uint64_t, std::uint64_t> counts_;
    llvm::DenseMap<std::uint64_t, ChoicePlace> places_;
    std::deque<BranchChoice> choices_;
    std::vector<std::uint64_t> outcomes_;
    std::unordered_map<std::uint64_t, ObservedValues> values_;
};

} // namespace pgolens
