#include "core/correspond/BlockPrints.h"
#include "core/infer/FlowEstimate.h"

namespace pgolens {
namespace {

/// For each edge of `after`, the edge of `before` that the same outcome takes; none for a new case of a
/// switch.
std::vector<EdgeId> sameOutcomes(const Function& before, const Block& oldBlock, const Function& after,
                                 const Block& newBlock) {
    std::vector<EdgeId> outcomes(newBlock.edges.size());
    if (newBlock.terminator != Terminator::Switch) {
        for (std::uint32_t slot = 0; slot < std::min(oldBlock.edges.size(), newBlock.edges.size()); ++slot)
            outcomes[slot] = EdgeId(oldBlock.edges.begin + slot);
        if (testsTheOpposite(before, oldBlock, after, newBlock))
            std::ranges::reverse(outcomes);
        return outcomes;
    }
    std::unordered_map<std::uint64_t, EdgeId> cases;
    for (std::uint32_t index = oldBlock.edges.begin + 1; index < oldBlock.edges.end; ++index)
        cases.emplace(before.edges[index].caseValue, EdgeId(index));
    outcomes.front() = EdgeId(oldBlock.edges.begin);
    for (std::uint32_t slot = 1; slot < outcomes.size(); ++slot)
        if (const auto found = cases.find(after.edgesOf(newBlock)[slot].caseValue); found != cases.end())
            outcomes[slot] = found->second;
    return outcomes;
}

class Carrier {
public:
    Carrier(const Function& before, const PartialFlow& counts, const Function& after,
            const CodePairing& pairing)
        : before_(before), counts_(counts), after_(after), pairing_(pairing), evidence_(after) {}

    FlowEvidence carry() && {
        evidence_.known.edges.front() = counts_.edges.front();
        for (const auto [index, origin] : llvm::enumerate(pairing_.blocks))
            if (origin.id)
                evidence_.known.blocks[index] = counts_.blocks[origin.id.index()];
        for (std::size_t index = 0; index < after_.blocks.size(); ++index) {
            if (pairing_.branches[index])
                carryDecision(BlockId(index));
            else if (pairing_.blocks[index].id && after_.blocks[index].edges.size() == 2)
                carryEdgesByTheirEnds(BlockId(index));
        }
        return std::move(evidence_);
    }

private:
    BlockId originOf(BlockId block) const { return block ? pairing_.blocks[block.index()].id : BlockId(); }

    void carryDecision(BlockId id) {
        const Block& block = after_[id];
        const std::vector<EdgeId> outcomes =
            sameOutcomes(before_, before_[pairing_.branches[id.index()]], after_, block);
        double oldTotal = 0;
        double newShare = 0;
        bool agrees = false;
        bool disagrees = false;
        for (const auto [edge, outcome] : llvm::zip_equal(after_.edgesOf(block), outcomes)) {
            newShare += outcome ? 0 : edge.probability;
            if (!outcome)
                continue;
            oldTotal += static_cast<double>(counts_.edges[outcome.index()].value_or(0));
            const BlockId origin = originOf(edge.to);
            agrees |= origin && origin == before_[outcome].to;
            disagrees |= origin && origin != before_[outcome].to;
        }
        // The same condition has the same outcomes, whatever code they now lead to.
        const bool isRewired = disagrees && !agrees && oldTotal > 0;
        evidence_.followsShares[id.index()] = isRewired;
        for (const auto [slot, outcome] : llvm::enumerate(outcomes)) {
            if (!outcome || !counts_.edges[outcome.index()])
                continue;
            const std::size_t index = block.edges.begin + slot;
            const std::uint64_t count = *counts_.edges[outcome.index()];
            if (oldTotal > 0)
                evidence_.shares[index] = (1 - newShare) * static_cast<double>(count) / oldTotal;
            const BlockId origin = originOf(after_.edges[index].to);
            if (isRewired || !origin || origin == before_[outcome].to)
                evidence_.known.edges[index] = count;
        }
    }

    void carryEdgesByTheirEnds(BlockId id) {
        const Span oldEdges = before_[originOf(id)].edges;
        if (oldEdges.size() != 2)
            return;
        for (std::uint32_t index = after_[id].edges.begin; index < after_[id].edges.end; ++index)
            for (std::uint32_t old = oldEdges.begin; old < oldEdges.end; ++old)
                if (const BlockId origin = originOf(after_.edges[index].to);
                    origin && origin == before_.edges[old].to)
                    evidence_.known.edges[index] = counts_.edges[old];
    }

    const Function& before_;
    const PartialFlow& counts_;
    const Function& after_;
    const CodePairing& pairing_;
    FlowEvidence evidence_;
};

} // namespace

FlowEvidence::FlowEvidence(const Function& function)
    : known(function), followsShares(function.blocks.size()) {
    shares.reserve(function.edges.size());
    for (const Edge& edge : function.edges)
        shares.push_back(edge.probability);
}

FlowEvidence carryCounts(const Function& before, const PartialFlow& counts, const Function& after,
                         const CodePairing& pairing) {
    return Carrier(before, counts, after, pairing).carry();
}

} // namespace pgolens
