#include "core/correspond/CodePairing.h"

#include "core/correspond/BlockPairer.h"
#include "core/correspond/BranchPairing.h"
#include "core/correspond/SitePairer.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/ErrorHandling.h>

#include <algorithm>

namespace pgolens {
namespace {

Guid todaysGuid(Name name) {
    return sourceName(name).guid();
}

CodePairing pair(const Function& before, const Function& after, const Correspondence& correspondence,
                 const Pins& pins, BlockPairer::Extent extent) {
    const auto oldGuid = [&](Name name) { return correspondence.renames().current(todaysGuid(name)); };
    const bool comparesSource = hasSource(before) && hasSource(after);
    const auto tagsOf = [&](const Function& function, Revision revision) {
        return comparesSource ? correspondence.tagsOf(function, revision)
                              : std::vector<SourceTag>(function.locations.size());
    };
    const FingerprintedCode old(before, tagsOf(before, Revision::Trained), oldGuid);
    const FingerprintedCode today(after, tagsOf(after, Revision::Today), todaysGuid);

    CodePairing pairing;
    BlockPairer blocks(old, today);
    SitePairer sites(old, today);
    if (!pins.empty()) {
        const Anchors oldAnchors(before);
        const Anchors newAnchors(after);
        for (const Pins::value_type& pin : pins) {
            const std::optional<IndexPair> site = findPin(oldAnchors.sites, newAnchors.sites, pin);
            if (const std::optional<IndexPair> block = findPin(oldAnchors.blocks, newAnchors.blocks, pin))
                blocks.pair(*block, 1, Reason::Pinned);
            else if (site && before.sites[site->first].kind == after.sites[site->second].kind)
                sites.pair(*site, 1, Reason::Pinned);
            else
                pairing.unusedPins.push_back(pin.first);
        }
    }
    pairing.blocks = std::move(blocks).finish(extent);
    pairing.sites = std::move(sites).finish(pairing.blocks, extent);
    pairBranches(old, today, pairing);
    pairSelects(old, today, pairing);
    return pairing;
}

} // namespace

std::optional<IndexPair> findPin(llvm::ArrayRef<std::string> before, llvm::ArrayRef<std::string> after,
                                 const Pins::value_type& pin) {
    const auto* const oldPart = llvm::find(before, pin.first);
    const auto* const newPart = llvm::find(after, pin.second);
    if (oldPart == before.end() || newPart == after.end())
        return std::nullopt;
    return IndexPair(oldPart - before.begin(), newPart - after.begin());
}

llvm::StringRef describe(Reason reason) {
    switch (reason) {
    case Reason::Pinned:
        return "pinned by you";
    case Reason::Unchanged:
        return "unchanged";
    case Reason::SameSource:
        return "the same source";
    case Reason::SameCode:
        return "the same instructions";
    case Reason::SameCondition:
        return "the same condition";
    case Reason::SameCalls:
        return "the same callees";
    case Reason::Neighbour:
        return "alike, and next to a paired block";
    case Reason::SameOrder:
        return "alike, and in the same order";
    case Reason::SameBlock:
        return "in paired blocks";
    }
    llvm_unreachable("every reason is described");
}

bool CodePairing::isIdentity(const Function& before, const Function& after) const {
    if (before.edges.size() != after.edges.size() || before.blocks.size() != after.blocks.size())
        return false;
    for (const auto [index, old, edge, outcome] : llvm::enumerate(before.edges, after.edges, outcomes))
        if (old.from != edge.from || old.to != edge.to || (outcome && outcome != EdgeId(index)))
            return false;
    return llvm::all_of(llvm::enumerate(blocks),
                        [](const auto& each) { return each.value().id == BlockId(each.index()); });
}

double CodePairing::confidence(llvm::ArrayRef<std::uint64_t> oldBlockCounts) const {
    // Each block counts a little, so that the figure also means something for code that never ran.
    const auto weightOf = [&](std::size_t index) { return 1 + static_cast<double>(oldBlockCounts[index]); };
    double paired = 0;
    double total = 0;
    for (std::size_t index = 0; index < oldBlockCounts.size(); ++index)
        total += weightOf(index);
    for (const Origin<BlockId>& origin : blocks)
        paired += origin.id ? origin.confidence * weightOf(origin.id.index()) : 0;
    return total == 0 ? 0 : paired / total;
}

bool isSameCode(const Function& before, const Function& after, const Renames& renames) {
    const bool comparesSource = hasSource(before) && hasSource(after);
    const auto isSameInstruction = [&](const Instruction& left, const Instruction& right) {
        return left.detail == right.detail &&
               (!comparesSource || !left.location || !right.location ||
                before[left.location].statementHash == after[right.location].statementHash);
    };
    const auto isSameEdge = [](const Edge& left, const Edge& right) {
        return left.from == right.from && left.to == right.to && left.caseValue == right.caseValue;
    };
    const auto isSameSite = [&](const Site& left, const Site& right) {
        return left.kind == right.kind && left.instruction == right.instruction &&
               ((left.callee == right.callee && !renames.hasMisleadingNames()) ||
                renames.current(todaysGuid(left.callee)) == todaysGuid(right.callee));
    };
    return before.selects.size() == after.selects.size() &&
           std::ranges::equal(before.instructions, after.instructions, isSameInstruction) &&
           std::ranges::equal(before.edges, after.edges, isSameEdge) &&
           std::ranges::equal(before.sites, after.sites, isSameSite);
}

bool isUntouched(const Definition& before, const Definition& after, const Renames& renames) {
    const auto keepsCallee = [&renames](const CallLink& call) {
        return call.kind == CallLink::Kind::Inlined ||
               renames.current(todaysGuid(call.callee)) == todaysGuid(call.callee);
    };
    return before.summary().countingDigest == after.summary().countingDigest &&
           (!renames.hasMisleadingNames() || llvm::all_of(before.links().calls, keepsCallee));
}

double likenessOfCode(const Function& before, const Function& after) {
    const bool comparesSource = hasSource(before) && hasSource(after);
    const auto tokensOf = [comparesSource](const Function& function) {
        std::vector<std::uint32_t> tokens;
        for (const Instruction& instruction : function.instructions) {
            tokens.push_back(instruction.detail);
            if (comparesSource && instruction.location)
                tokens.push_back(function[instruction.location].statementHash);
        }
        llvm::sort(tokens);
        return tokens;
    };
    return overlapOf(tokensOf(before), tokensOf(after));
}

CodePairing identityPairing(const Function& function) {
    CodePairing pairing;
    pairing.outcomes.resize(function.edges.size());
    for (const auto [index, block] : llvm::enumerate(function.blocks)) {
        pairing.blocks.push_back({BlockId(index), 1, Reason::Unchanged});
        pairing.branches.push_back(block.edges.size() > 1 ? pairing.blocks.back() : Origin<BlockId>());
        for (std::uint32_t edge = block.edges.begin; edge < block.edges.end && block.edges.size() > 1; ++edge)
            pairing.outcomes[edge] = EdgeId(edge);
    }
    for (std::size_t index = 0; index < function.sites.size(); ++index)
        pairing.sites.push_back({SiteId(index), 1, Reason::Unchanged});
    for (std::size_t index = 0; index < function.selects.size(); ++index)
        pairing.selects.push_back({SelectId(index), 1, Reason::Unchanged});
    return pairing;
}

CodePairing pairCode(const Function& before, const Function& after, const Correspondence& correspondence,
                     const Pins& pins) {
    if (pins.empty() && isSameCode(before, after, correspondence.renames()))
        return identityPairing(after);
    return pair(before, after, correspondence, pins, BlockPairer::Extent::WholeFunction);
}

CodePairing pairMovedCode(const Function& before, const Function& after,
                          const Correspondence& correspondence) {
    return pair(before, after, correspondence, {}, BlockPairer::Extent::MovedCode);
}

} // namespace pgolens
