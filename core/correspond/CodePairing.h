#pragma once

#include "core/correspond/Alignment.h"
#include "core/correspond/Correspondence.h"
#include "core/program/Function.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace pgolens {

/// Why two blocks, branches or sites were paired.
enum class Reason : std::uint8_t {
    Pinned,
    Unchanged,
    SameSource,
    SameCode,
    SameCondition,
    SameCalls,
    Neighbour,
    SameOrder,
    SameBlock
};
llvm::StringRef describe(Reason reason);

/// The old counterpart of a part of today's code.
template <typename IdType>
struct Origin {
    IdType id;
    float confidence = 0;
    Reason reason = Reason::SameCode;
};

/// From old anchors to today's, as in `Decision::pins`.
using Pins = std::map<std::string, std::string>;
/// The indices of a pin's two anchors; none if either is missing.
std::optional<IndexPair> findPin(llvm::ArrayRef<std::string> before, llvm::ArrayRef<std::string> after,
                                 const Pins::value_type& pin);

/// Which parts of today's function come from which parts of a trained one. Each old part is used once.
struct CodePairing {
    /// By today's `BlockId`.
    std::vector<Origin<BlockId>> blocks;
    /// By today's `BlockId`: the old block that ends in the same decision. It need not be the paired block,
    /// as when a block was split.
    std::vector<Origin<BlockId>> branches;
    /// By today's `EdgeId`: the same outcome of that decision.
    std::vector<EdgeId> outcomes;
    /// For the default edges of today's switches: the old cases that they have taken over.
    std::multimap<EdgeId, EdgeId> absorbedCases;
    /// By today's `SiteId` and `SelectId`.
    std::vector<Origin<SiteId>> sites;
    std::vector<Origin<SelectId>> selects;
    /// The old anchors of pins that name no part on one side or the other.
    std::vector<std::string> unusedPins;

    /// Whether every block and every outcome is paired with the one of the same number.
    bool isIdentity(const Function& before, const Function& after) const;
    /// The mean confidence of the old blocks' pairs, weighted by their counts. An unpaired block has none.
    double confidence(llvm::ArrayRef<std::uint64_t> oldBlockCounts) const;
};

/// Pairs each part of a function with itself.
CodePairing identityPairing(const Function& function);
/// Pairs two versions of one function.
CodePairing pairCode(const Function& before, const Function& after, const Correspondence& correspondence,
                     const Pins& pins);
/// Pairs only the code that has moved from `before` into another function.
CodePairing pairMovedCode(const Function& before, const Function& after,
                          const Correspondence& correspondence);

/// Whether both have the same statements, blocks, instructions and callees, apart from renames and positions.
bool isSameCode(const Function& before, const Function& after, const Renames& renames);
/// Whether the summaries show that much, and that the counters are in the same places. It decodes no body,
/// and may miss a pair that is the same.
bool isUntouched(const Definition& before, const Definition& after, const Renames& renames);
/// How alike two definitions are in their instructions and statements, from 0 to 1.
double likenessOfCode(const Function& before, const Function& after);

} // namespace pgolens
