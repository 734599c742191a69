#pragma once

#include "core/correspond/Renames.h"
#include "core/infer/FlowEstimate.h"
#include "core/match/instr/FlowCounts.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/MapVector.h>

namespace pgolens {

/// How each source-level branch, select and value site behaved in training, wherever it was inlined.
/// Inlining moves code between functions, so a part without a partner in its own function may be known here.
class BranchMemory {
public:
    /// Executions by outcome. Outcome 0 is the true side, or the default.
    using Outcomes = llvm::SmallMapVector<std::uint64_t, double, 2>;

    explicit BranchMemory(const Renames& renames) : renames_(renames) {}

    /// Only the decisions of functions that were named here first are learned, which saves most of the
    /// memory.
    void prepareFor(const Function& function);
    void learn(const Function& trained, const FlowCounts& counts, const InstrRecord& record);
    /// Notes a function, by today's symbol, that training never entered.
    void learnIdle(Name function) { idle_.insert(function); }

    /// Sets the expected shares of the branches that `pairing`, which may be null, has no partner for.
    void recallBranches(const Function& function, const CodePairing* pairing, FlowEvidence& evidence) const;
    /// The share of its true side.
    std::optional<double> recallSelect(const Function& function, const Select& select) const;
    /// Null if the site is unknown.
    const ValueSite* recallValues(const Function& function, const Site& site) const;

private:
    /// A part under its function's own name, then under the name that all instances of a template share.
    using Keys = std::array<std::uint64_t, 2>;
    Keys keysOf(const Function& function, std::uint32_t instruction, bool isOld) const;

    void learnDecision(const Function& trained, std::uint32_t instruction, const Outcomes& outcomes);
    /// Null if the branch, switch or select at this index of `Function::instructions` is unknown.
    const Outcomes* recall(const Function& function, std::uint32_t instruction) const;
    void avoidIdleCalls(const Function& function, const Block& block, const CodePairing* pairing,
                        FlowEvidence& evidence) const;

    const Renames& renames_;
    mutable std::mutex familiesMutex_;
    mutable llvm::DenseMap<Name, std::uint64_t> families_;
    /// Keys and conditions.
    llvm::DenseSet<std::uint64_t> wanted_;
    std::unordered_map<std::uint64_t, Outcomes> outcomes_;
    /// By a condition's fingerprint: the key of the one source-level branch that has it; 0 if several do.
    std::unordered_map<std::uint32_t, std::uint64_t> homes_;
    llvm::DenseSet<Name> idle_;
    std::unordered_map<std::uint64_t, ValueSite> values_;
};

/// The value kind that a site is profiled for; none for a direct call.
std::optional<ValueKind> valueKindOf(SiteKind kind);

/// The record's values for each of the function's sites; null where it has none.
std::vector<const ValueSite*> valuesBySite(const Function& function, const InstrRecord& record);

} // namespace pgolens
