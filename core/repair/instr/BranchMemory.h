#pragma once

#include "core/match/instr/FlowCounts.h"
#include "core/recover/FlowEstimate.h"
#include "core/recover/Renames.h"

namespace pgolens {

/// How each source-level branch, select and value site behaved in training, wherever it was inlined.
/// Inlining moves code between functions, so a part without a partner in its own function may be known here.
class BranchMemory {
public:
    explicit BranchMemory(const Renames& renames) : renames_(renames) {}

    void learn(const Function& trained, const FlowCounts& counts, const InstrRecord& record);

    /// Sets the expected shares of the branches that `pairing`, which may be null, has no partner for.
    void recallBranches(const Function& function, const CodePairing* pairing, FlowEvidence& evidence) const;
    /// The share of the true side of a select or a two-way branch, given by its index in
    /// `Function::instructions`.
    std::optional<double> recallOutcome(const Function& function, std::uint32_t instruction) const;
    /// Null if the site is unknown.
    const ValueSite* recallValues(const Function& function, const Site& site) const;

private:
    /// A part under its function's own name, then under the name that all instances of a template share.
    using Keys = std::array<std::uint64_t, 2>;
    Keys keysOf(const Function& function, std::uint32_t instruction, bool isOld) const;

    const Renames& renames_;
    mutable std::mutex familiesMutex_;
    mutable llvm::DenseMap<Name, std::uint64_t> families_;
    /// Executions of the first outcome, and of both.
    std::unordered_map<std::uint64_t, std::pair<double, double>> outcomes_;
    std::unordered_map<std::uint64_t, ValueSite> values_;
};

/// The value kind that a site is profiled for; none for a direct call.
std::optional<ValueKind> valueKindOf(SiteKind kind);

/// The record's values for each of the function's sites; null where it has none.
std::vector<const ValueSite*> valuesBySite(const Function& function, const InstrRecord& record);

} // namespace pgolens
