#pragma once

#include "core/infer/FlowEvidence.h"

#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <vector>

namespace pgolens {

/// How the shares of a branch were arrived at.
enum class Rule : std::uint8_t {
    /// They were counted, or the block does not branch.
    None,
    Static,
    Expectation,
    Model,
    NewLoop,
    RareCallee,
    ErrorPath,
    SameResult,
    KnownCode,
    NewPath,
};
llvm::StringRef describe(Rule rule);

/// Counts for every block and edge, and which of them no run has counted.
struct EstimatedFlow {
    Flow counts;
    /// By `BlockId` and by `EdgeId`.
    std::vector<bool> estimatedBlocks;
    std::vector<bool> estimatedEdges;
    std::vector<Rule> rules;

    /// The part of the executions of all edges that is estimated.
    double estimatedShare() const;
};

/// Works out all counts of a function from what is known of it:
///
/// 1. Each branch that no run has counted gets expected shares, and new code the counts that follow from
///    them.
/// 2. Minimum-cost flow makes those guesses give way wherever known counts disagree. That tells which way a
///    new branch must go for the trained code behind it to run as it did.
/// 3. New code that this leaves without flow gets a small share back, since 0 would mean cold.
/// 4. The counts follow from the shares, exactly. So a counted branch keeps its shares, whatever is guessed
///    around it. Between samples, they follow from the nearest sampled blocks, and need not be conserved.
EstimatedFlow estimateFlow(const Function& function, const FlowEvidence& evidence);

} // namespace pgolens
