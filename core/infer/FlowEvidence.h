#pragma once

#include "core/correspond/CodePairing.h"
#include "core/infer/Balance.h"
#include "core/infer/Flow.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

namespace pgolens {

/// Where the shares of a branch come from, from the weakest evidence to the strongest.
enum class Basis : std::uint8_t {
    /// The compiler's static estimate.
    Static,
    /// `__builtin_expect` or `[[likely]]`.
    Expectation,
    /// Trained code that it repeats, or another copy of the code around it.
    Model,
    /// A run of today's code.
    TopUp,
    /// Training, where only the instructions say that it is the same branch.
    SameCode,
    /// Training, where that is beyond doubt.
    SameSource,
};

struct BlockEvidence {
    Basis basis = Basis::Static;
    /// That of its known counts.
    Firmness firmness = Firmness::Measured;
    /// The trained block ended in a branch too, on another condition.
    bool isEdited = false;
    /// A guess is to run it no more often than this: the entry count of a trained function that it calls.
    std::optional<std::uint64_t> limit;

    void lowerLimit(std::uint64_t count) { limit = std::min(limit.value_or(count), count); }
};

/// What is known or expected of the counts in today's code.
struct FlowEvidence {
    /// Nothing is known, and the compiler's static estimates are expected.
    explicit FlowEvidence(const Function& function);

    /// Takes how often each of a block's edges was taken, where that is known, for its shares. With
    /// `firmness`, these are also the counts of the edges. Counts of 0 alone say nothing about shares.
    void setOutcomes(const Function& function, BlockId block,
                     llvm::ArrayRef<std::optional<std::uint64_t>> counts, Basis basis,
                     std::optional<Firmness> firmness = std::nullopt);

    PartialFlow known;
    /// By `BlockId`.
    std::vector<BlockEvidence> blocks;
    /// As in `WantedFlow`.
    std::vector<double> surplus;
    /// By `EdgeId`: the share of its block's executions that it is expected to take, and whether a run
    /// counted it.
    std::vector<double> shares;
    std::vector<bool> isShareCounted;

    /// How often today's code calls the function, if that is not how often the known counts were entered.
    std::optional<std::uint64_t> entries;
    bool areEntriesEstimated = false;
    /// The known counts are samples, which need not add up.
    bool areCountsSampled = false;
};

/// Adds the counts of a trained function to the parts of today's that are paired with it, and not known yet.
void carryCounts(const Function& before, const PartialFlow& counts, const Function& after,
                 const CodePairing& pairing, FlowEvidence& evidence);

/// Takes the branches that training did not measure from a run of today's code.
void topUpShares(const Function& function, llvm::ArrayRef<std::uint64_t> edgeCounts, FlowEvidence& evidence);

} // namespace pgolens
