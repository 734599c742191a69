#pragma once

#include "core/correspond/Alignment.h"
#include "core/correspond/Renames.h"
#include "core/program/Function.h"

#include <map>

namespace pgolens {

/// Why two blocks or sites were paired.
enum class Reason : std::uint8_t { Pinned, Unchanged, SameCode, SameCalls, Neighbour, SameOrder, SameBlock };

llvm::StringRef describe(Reason reason);

/// The old counterpart of a block or site of today's code.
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

/// Which parts of today's function come from which parts of the trained one. Each old part is used once.
struct CodePairing {
    /// By today's `BlockId`.
    std::vector<Origin<BlockId>> blocks;
    /// By today's `BlockId`: the old block that ends in the same decision. It need not be the paired block,
    /// as when a block was split.
    std::vector<BlockId> branches;
    /// By today's `SiteId`.
    std::vector<Origin<SiteId>> sites;
    /// The old anchors of pins that name no part on one side or the other.
    std::vector<std::string> unusedPins;

    /// Whether every block and decision is paired with the one of the same number.
    bool isIdentity() const;
    /// The mean confidence of the old blocks' pairs, weighted by their counts. An unpaired block has none.
    double confidence(llvm::ArrayRef<std::uint64_t> oldBlockCounts) const;
};

CodePairing pairCode(const Function& before, const Function& after, const Renames& renames, const Pins& pins);

/// Whether both have the same blocks, instructions and callees, apart from renames and source positions.
bool isSameCode(const Function& before, const Function& after, const Renames& renames);

/// Whether two functions have the same edges between the same block numbers, with the same cases.
bool hasSameEdges(const Function& before, const Function& after);

} // namespace pgolens
