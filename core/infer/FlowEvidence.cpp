#include "core/infer/FlowEvidence.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <cassert>

namespace pgolens {
namespace {

using Counts = llvm::SmallVector<std::optional<std::uint64_t>, 2>;

/// The part of its expected share that a way keeps which a short run never took. The real workload may take
/// it, so it must not turn cold.
constexpr double keptByMissedWay = 0.02;

/// By `BlockId`: how much more often it was left than entered. Empty unless every edge was counted.
std::vector<double> surplusOf(const Function& function, const PartialFlow& counts) {
    if (llvm::is_contained(counts.edges, std::nullopt))
        return {};
    std::vector<double> surplus(function.blocks.size());
    for (const auto [edge, count] : llvm::zip_equal(function.edges, counts.edges)) {
        if (edge.from)
            surplus[edge.from.index()] += static_cast<double>(*count);
        if (edge.to)
            surplus[edge.to.index()] -= static_cast<double>(*count);
    }
    return surplus;
}

/// Whether the same outcomes now lead to each other's code. Their counts then overrule those of that code.
bool isRewired(const Function& before, const Function& after, const Block& block,
               const CodePairing& pairing) {
    bool disagrees = false;
    for (const std::uint32_t index : edgeIndices(block)) {
        const BlockId origin = pairing.blocks[after.edges[index].to.index()].id;
        if (!origin || !pairing.outcomes[index])
            continue;
        if (origin == before[pairing.outcomes[index]].to)
            return false;
        disagrees = true;
    }
    return disagrees;
}

void takeShortRun(const Function& function, BlockId id, llvm::ArrayRef<std::uint64_t> counts,
                  FlowEvidence& evidence) {
    if (llvm::all_of(counts, [](std::uint64_t count) { return count == 0; }))
        return;
    const Block& block = function[id];
    const auto expected =
        llvm::to_vector(llvm::ArrayRef(evidence.shares).slice(block.edges.begin, block.edges.size()));
    evidence.setOutcomes(function, id, Counts(counts.begin(), counts.end()), Basis::TopUp);
    for (const auto [edge, count, share] : llvm::zip_equal(edgeIndices(block), counts, expected))
        if (count == 0) {
            evidence.shares[edge] = keptByMissedWay * share;
            evidence.isShareCounted[edge] = false;
        }
}

} // namespace

FlowEvidence::FlowEvidence(const Function& function)
    : known(function), blocks(function.blocks.size()), isShareCounted(function.edges.size()) {
    shares.reserve(function.edges.size());
    for (const Edge& edge : function.edges)
        shares.push_back(edge.probability);
    for (const auto [block, evidence] : llvm::zip_equal(function.blocks, blocks))
        evidence.basis = block.hasExpectation ? Basis::Expectation : Basis::Static;
}

void FlowEvidence::setOutcomes(const Function& function, BlockId id,
                               llvm::ArrayRef<std::optional<std::uint64_t>> counts, Basis basis,
                               std::optional<Firmness> firmness) {
    const Block& block = function[id];
    assert(counts.size() == block.edges.size());
    double total = 0;
    double uncountedShare = 0;
    for (const auto [edge, count] : llvm::zip_equal(function.edgesOf(block), counts)) {
        total += static_cast<double>(count.value_or(0));
        uncountedShare += count ? 0 : edge.probability;
    }
    for (const auto [index, count] : llvm::zip_equal(edgeIndices(block), counts)) {
        if (firmness)
            known.edges[index] = count;
        if (total == 0)
            continue;
        isShareCounted[index] = count && basis >= Basis::TopUp;
        shares[index] = count ? std::max(0.0, 1 - uncountedShare) * static_cast<double>(*count) / total
                              : function.edges[index].probability;
    }
    BlockEvidence& evidence = blocks[id.index()];
    if (total > 0)
        evidence.basis = basis;
    if (firmness && evidence.firmness != Firmness::Pinned && !known.blocks[id.index()])
        evidence.firmness = *firmness;
    if (firmness && evidence.firmness != Firmness::Pinned && !llvm::is_contained(counts, std::nullopt))
        known.blocks[id.index()] = toCount(total);
}

void carryCounts(const Function& before, const PartialFlow& counts, const Function& after,
                 const CodePairing& pairing, FlowEvidence& evidence) {
    const std::vector<double> surplus = surplusOf(before, counts);
    evidence.surplus.resize(surplus.empty() ? evidence.surplus.size() : after.blocks.size());
    for (const auto [index, block, origin, branch] :
         llvm::enumerate(after.blocks, pairing.blocks, pairing.branches)) {
        std::optional<std::uint64_t>& count = evidence.known.blocks[index];
        if (count)
            continue;
        BlockEvidence& own = evidence.blocks[index];
        if (origin.id) {
            count = counts.blocks[origin.id.index()];
            own.firmness = origin.reason == Reason::Pinned ? Firmness::Pinned : Firmness::Measured;
            own.isEdited = decides(before[origin.id]);
            if (!surplus.empty())
                evidence.surplus[index] = surplus[origin.id.index()];
        }
        if (branch.id) {
            Counts outcomes;
            for (const std::uint32_t edge : edgeIndices(block))
                outcomes.push_back(pairing.outcomes[edge] ? counts.edges[pairing.outcomes[edge].index()]
                                                          : std::nullopt);
            for (const auto& [edge, old] :
                 llvm::make_range(pairing.absorbedCases.equal_range(EdgeId(block.edges.begin))))
                if (outcomes.front())
                    outcomes.front() =
                        llvm::SaturatingAdd(*outcomes.front(), counts.edges[old.index()].value_or(0));
            const bool isSure =
                branch.reason <= Reason::SameSource || isRewired(before, after, block, pairing);
            evidence.setOutcomes(after, BlockId(index), outcomes,
                                 isSure ? Basis::SameSource : Basis::SameCode, Firmness::Measured);
            own.isEdited = true;
            count = count ? count : counts.blocks[branch.id.index()];
        }
        for (std::uint32_t site = block.sites.begin; site < block.sites.end && !count; ++site)
            if (const Origin<SiteId>& call = pairing.sites[site]; call.id) {
                count = counts.blocks[before[call.id].block.index()];
                own.firmness = Firmness::Borrowed;
            }
    }
}

void topUpShares(const Function& function, llvm::ArrayRef<std::uint64_t> edgeCounts, FlowEvidence& evidence) {
    for (const auto [index, block] : llvm::enumerate(function.blocks)) {
        if (block.edges.size() < 2)
            continue;
        const llvm::ArrayRef<std::uint64_t> counts = edgeCounts.slice(block.edges.begin, block.edges.size());
        if (evidence.blocks[index].basis < Basis::TopUp) {
            takeShortRun(function, BlockId(index), counts, evidence);
            continue;
        }
        // Of a trained switch, only the new cases are open.
        double total = 0;
        for (const std::uint64_t count : counts)
            total += static_cast<double>(count);
        for (const auto [edge, count] : llvm::zip_equal(edgeIndices(block), counts))
            if (!evidence.isShareCounted[edge] && count > 0)
                evidence.shares[edge] = static_cast<double>(count) / total;
    }
}

} // namespace pgolens
