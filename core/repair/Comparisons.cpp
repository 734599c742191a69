#include "core/repair/Comparisons.h"

#include "core/correspond/BlockFingerprints.h"
#include "core/match/CodeFacts.h"
#include "core/repair/Plan.h"
#include "core/support/Demangle.h"
#include "core/support/Format.h"

namespace pgolens {
namespace {

std::string blockLabel(const Block& block, std::size_t index) {
    constexpr std::array<llvm::StringRef, 8> endings = {
        "", ", branches", ", switches", "", ", jumps indirectly", ", returns", ", never returns", ""};
    return (block.isLandingPad ? "landing pad " : "block ") + std::to_string(index) + ": " +
           formatAmount(block.instructions.size(), "instruction") +
           endings[static_cast<std::size_t>(block.terminator)].str();
}

std::string callLabel(Name callee, Guid guid) {
    return guid == 0 ? "indirect call" : "calls " + foldedName(labelOf(callee, guid));
}

std::string siteLabel(const Site& site) {
    if (site.kind == SiteKind::MemOp)
        return "size of " + site.callee.str();
    return site.kind == SiteKind::VTable ? "vtable" : callLabel(site.callee, site.callee.guid());
}

/// The frame of a location that is in the function's own source.
LocationId outermost(const Function& function, LocationId location) {
    while (location && function[location].inlinedAt)
        location = function[location].inlinedAt;
    return location;
}

/// Where the block's last instruction is in the function's own source.
Position positionIn(const Function& function, const Block& block) {
    for (const Instruction& instruction : llvm::reverse(function.instructionsOf(block)))
        if (const LocationId location = outermost(function, instruction.location);
            location && function[location].line != 0)
            return positionOf(function, location);
    return {};
}

std::string ruleOf(const CountedCode& side, std::size_t block) {
    if (side.rules.empty())
        return {};
    const char* count = !side.estimatedBlocks[block] ? ""
                        : block == 0 ? "its count follows from estimates of the function's calls"
                                     : "its count follows from the estimated branches before it";
    return joinEvidence(count, describe(side.rules[block]).str());
}

/// One side's parts, and where each block and site is among them.
struct Parts {
    explicit Parts(const CountedCode& side) {
        if (!side.code)
            return;
        const Function& function = *side.code;
        const Anchors anchors(function);
        sites.resize(function.sites.size());
        for (const auto [index, block] : llvm::enumerate(function.blocks)) {
            const std::uint64_t count = side.blockCounts.empty() ? 0 : side.blockCounts[index];
            const bool isEstimated = !side.estimatedBlocks.empty() && side.estimatedBlocks[index];
            blocks.push_back(static_cast<std::uint32_t>(parts.size()));
            parts.push_back({anchors.blocks[index], blockLabel(block, index), false,
                             positionIn(function, block), count, isEstimated, ruleOf(side, index)});
            for (std::uint32_t site = block.sites.begin; site < block.sites.end; ++site) {
                sites[site] = static_cast<std::uint32_t>(parts.size());
                parts.push_back({anchors.sites[site], siteLabel(function.sites[site]), true,
                                 positionOf(function, outermost(function, function.sites[site].location)),
                                 count, isEstimated});
            }
        }
    }

    std::vector<Part> parts;
    std::vector<std::uint32_t> blocks;
    std::vector<std::uint32_t> sites;
};

template <typename IdType>
PartPair partPair(std::size_t before, std::size_t after, const Origin<IdType>& origin) {
    return {static_cast<std::uint32_t>(before), static_cast<std::uint32_t>(after), origin.confidence,
            describe(origin.reason).str(), origin.reason == Reason::Pinned};
}

std::vector<Part> callParts(const SourceFunction* node, const SourceGraph& graph) {
    std::vector<Part> parts;
    if (!node)
        return parts;
    const Scope* scope = scopeOf(*node);
    const std::vector<std::string> anchors = callAnchors(*node);
    for (const auto [call, anchor] : llvm::zip_equal(node->calls, anchors)) {
        const SourceFunction* callee = graph.find(call.callee);
        const Position position = {scope ? scope->file : Name(), scope ? scope->line + call.place.offset : 0,
                                   call.place.offset, call.place.column, call.place.discriminator};
        parts.push_back({anchor, callLabel(callee ? callee->name : Name(), call.callee), true, position});
    }
    return parts;
}

} // namespace

Comparison compareCode(const CountedCode& before, const CountedCode& after, const CodePairing* pairing) {
    Parts old(before);
    Parts today(after);
    Comparison comparison = {std::move(old.parts), std::move(today.parts), {}};
    if (!pairing)
        return comparison;
    for (const auto [index, origin, branch] : llvm::enumerate(pairing->blocks, pairing->branches)) {
        // A block is shown at its last line, so it goes with the condition there.
        if (branch.id && branch.id != origin.id && origin.reason != Reason::Pinned)
            comparison.pairs.push_back(partPair(old.blocks[branch.id.index()], today.blocks[index], branch));
        else if (origin.id)
            comparison.pairs.push_back(partPair(old.blocks[origin.id.index()], today.blocks[index], origin));
    }
    for (const auto [index, origin] : llvm::enumerate(pairing->sites))
        if (origin.id)
            comparison.pairs.push_back(partPair(old.sites[origin.id.index()], today.sites[index], origin));
    std::ranges::sort(comparison.pairs, {}, &PartPair::after);
    return comparison;
}

Comparison compareCalls(const SourceFunction* before, const SourceFunction* after,
                        const Correspondence& correspondence, const Pins& pins) {
    Comparison comparison = {
        callParts(before, correspondence.before()), callParts(after, correspondence.after()), {}};
    if (!before || !after)
        return comparison;
    std::vector<std::string> unusedPins;
    const std::vector<Origin<SiteId>> origins = pairCalls(*before, *after, correspondence, pins, unusedPins);
    for (const auto [index, origin] : llvm::enumerate(origins))
        if (origin.id)
            comparison.pairs.push_back(partPair(origin.id.index(), index, origin));
    return comparison;
}

std::string describePairing(const CodePairing& pairing) {
    const auto paired =
        llvm::count_if(pairing.blocks, [](const Origin<BlockId>& origin) { return bool(origin.id); });
    return formatCount(paired) + " of " + formatAmount(pairing.blocks.size(), "block") + " paired";
}

std::string describeNewName(Name before, Name after) {
    if (before == after)
        return {};
    const std::string name = foldedName(after.text());
    return name == foldedName(before.text()) ? "" : "now " + name + ": ";
}

} // namespace pgolens
