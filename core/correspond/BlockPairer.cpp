#include "core/correspond/BlockPairer.h"

namespace pgolens {
namespace {

/// A join of more blocks than this says little about any one of them.
constexpr std::size_t mostPredecessors = 8;

} // namespace

BlockPairer::BlockPairer(const Function& before, const Function& after, CurrentGuid oldGuid,
                         CurrentGuid newGuid)
    : before_{before, printBlocks(before, oldGuid), std::vector<BlockId>(before.blocks.size())},
      after_{after, printBlocks(after, newGuid), std::vector<BlockId>(after.blocks.size())},
      origins_(after.blocks.size()) {}

/// Each free block's print, mixed with those of the blocks within `radius` edges of it.
std::vector<std::uint64_t> BlockPairer::Side::freeKeys(std::uint64_t BlockPrint::* print,
                                                       unsigned radius) const {
    std::vector<std::uint64_t> keys;
    for (const BlockPrint& block : prints)
        keys.push_back(block.*print);
    for (unsigned step = 0; step < radius; ++step) {
        std::vector<std::uint64_t> wider = keys;
        for (const Edge& edge : function.edges) {
            if (!edge.from || !edge.to)
                continue;
            wider[edge.from.index()] += mixHash(keys[edge.to.index()], 1);
            wider[edge.to.index()] += mixHash(keys[edge.from.index()], 2);
        }
        keys = std::move(wider);
    }
    for (std::size_t index = 0; index < keys.size(); ++index) {
        // A bare jump or return is the only one of its kind by chance alone.
        const bool isBare = function.blocks[index].instructions.size() < 2 && radius == 0;
        if (partners[index] || isBare)
            keys[index] = 0;
    }
    return keys;
}

double BlockPairer::likeness(IndexPair blocks) const {
    const Block& before = before_.function.blocks[blocks.first];
    const Block& after = after_.function.blocks[blocks.second];
    if (before.isLandingPad != after.isLandingPad)
        return 0;
    const double overlap =
        overlapOf(before_.prints[blocks.first].tokens, after_.prints[blocks.second].tokens);
    return before.terminator == after.terminator ? overlap : 0.85 * overlap;
}

bool BlockPairer::isFree(IndexPair blocks) const {
    return !before_.partners[blocks.first] && !after_.partners[blocks.second];
}

void BlockPairer::pair(IndexPair blocks, float confidence, Reason reason) {
    if (!isFree(blocks))
        return;
    before_.partners[blocks.first] = BlockId(blocks.second);
    after_.partners[blocks.second] = BlockId(blocks.first);
    origins_[blocks.second] = {BlockId(blocks.first), confidence, reason};
    proposeNeighbours(blocks);
}

void BlockPairer::pairUnique(std::uint64_t BlockPrint::* print, unsigned radius, float confidence,
                             Reason reason) {
    for (const IndexPair& blocks :
         pairUniqueKeys(before_.freeKeys(print, radius), after_.freeKeys(print, radius)))
        pair(blocks, confidence, reason);
}

void BlockPairer::proposeNeighbours(IndexPair blocks) {
    const auto propose = [this](BlockId before, BlockId after, double bonus) {
        if (before && after && isFree({before.index(), after.index()}))
            neighbours_.emplace(likeness({before.index(), after.index()}) + bonus,
                                IndexPair(before.index(), after.index()));
    };
    const Block& oldBlock = before_.function.blocks[blocks.first];
    const Block& newBlock = after_.function.blocks[blocks.second];
    const llvm::ArrayRef<Edge> oldEdges = before_.function.edgesOf(oldBlock);
    const llvm::ArrayRef<Edge> newEdges = after_.function.edgesOf(newBlock);
    const bool isSameDecision =
        before_.prints[blocks.first].condition == after_.prints[blocks.second].condition;
    const bool isOpposite = testsTheOpposite(before_.function, oldBlock, after_.function, newBlock);
    if (oldBlock.terminator == Terminator::Switch && newBlock.terminator == Terminator::Switch) {
        std::unordered_map<std::uint64_t, BlockId> cases;
        for (const Edge& edge : oldEdges.drop_front())
            cases.emplace(edge.caseValue, edge.to);
        propose(oldEdges.front().to, newEdges.front().to, 0.1);
        for (const Edge& edge : newEdges.drop_front())
            if (const auto found = cases.find(edge.caseValue); found != cases.end())
                propose(found->second, edge.to, 0.1);
    } else {
        for (const auto [oldSlot, oldEdge] : llvm::enumerate(oldEdges.take_front(mostPredecessors)))
            for (const auto [newSlot, newEdge] : llvm::enumerate(newEdges.take_front(mostPredecessors)))
                propose(oldEdge.to, newEdge.to,
                        (oldSlot == newSlot) != isOpposite && isSameDecision ? 0.1 : 0);
    }
    const std::vector<std::uint32_t>& oldSources = before_.prints[blocks.first].predecessors;
    const std::vector<std::uint32_t>& newSources = after_.prints[blocks.second].predecessors;
    if (oldSources.size() > mostPredecessors || newSources.size() > mostPredecessors)
        return;
    // Many ways lead to a join, so it vouches less for a predecessor.
    const double bonus = oldSources.size() == 1 && newSources.size() == 1 ? 0.05 : -0.15;
    for (const std::uint32_t before : oldSources)
        for (const std::uint32_t after : newSources)
            propose(BlockId(before), BlockId(after), bonus);
}

void BlockPairer::growFromNeighbours(double leastLikeness) {
    while (!neighbours_.empty() && neighbours_.top().first >= leastLikeness) {
        const auto [score, blocks] = neighbours_.top();
        neighbours_.pop();
        pair(blocks, static_cast<float>(std::min(0.95, 0.25 + 0.65 * score)), Reason::Neighbour);
    }
}

/// Aligns the free blocks between each two pairs that are in the same order on both sides.
void BlockPairer::alignGaps(double leastLikeness) {
    std::vector<IndexPair> pairs;
    for (std::uint32_t index = 0; index < after_.partners.size(); ++index)
        if (after_.partners[index])
            pairs.emplace_back(after_.partners[index].index(), index);
    std::vector<IndexPair> posts = longestOrderedRun(pairs);
    posts.emplace_back(before_.partners.size(), after_.partners.size());
    const auto freeBetween = [](const Side& side, std::uint32_t begin, std::uint32_t end) {
        std::vector<std::uint32_t> free;
        for (std::uint32_t index = begin; index < end; ++index)
            if (!side.partners[index])
                free.push_back(index);
        return free;
    };
    IndexPair start = {0, 0};
    for (const IndexPair& post : posts) {
        const std::vector<std::uint32_t> before = freeBetween(before_, start.first, post.first);
        const std::vector<std::uint32_t> after = freeBetween(after_, start.second, post.second);
        start = post;
        const auto gain = [&](std::uint32_t row, std::uint32_t column) {
            const bool isBare = after_.function.blocks[after[column]].instructions.size() < 2;
            return isBare ? 0 : likeness({before[row], after[column]}) - leastLikeness;
        };
        for (const auto& [row, column] : alignSequences(before.size(), after.size(), gain)) {
            const IndexPair blocks = {before[row], after[column]};
            pair(blocks, static_cast<float>(0.1 + 0.75 * likeness(blocks)), Reason::SameOrder);
        }
    }
}

/// With the same graph, and nothing known to have moved, every block is taken to be where it was.
bool BlockPairer::keepsItsNumbering() const {
    const auto isSameEdge = [](const Edge& left, const Edge& right) {
        return left.from == right.from && left.to == right.to;
    };
    if (!std::ranges::equal(before_.function.edges, after_.function.edges, isSameEdge))
        return false;
    for (const auto [index, partner] : llvm::enumerate(after_.partners))
        if (partner && partner.index() != index)
            return false;
    return true;
}

std::vector<BlockId> BlockPairer::pairBranches() const {
    const auto conditions = [](const Side& side) {
        std::vector<std::uint64_t> keys;
        for (const BlockPrint& print : side.prints)
            keys.push_back(print.condition);
        return keys;
    };
    std::vector<BlockId> branches(after_.prints.size());
    std::vector<bool> isUsed(before_.prints.size());
    for (const auto& [before, after] : pairUniqueKeys(conditions(before_), conditions(after_))) {
        branches[after] = BlockId(before);
        isUsed[before] = true;
    }
    for (const auto [index, origin] : llvm::enumerate(origins_)) {
        if (!origin.id || (origin.reason != Reason::Pinned && (branches[index] || isUsed[origin.id.index()])))
            continue;
        const Block& before = before_.function[origin.id];
        const Block& after = after_.function.blocks[index];
        if (!decides(after) || before.terminator != after.terminator)
            continue;
        if (before_.prints[origin.id.index()].condition == after_.prints[index].condition ||
            after.terminator == Terminator::Switch || origin.reason == Reason::Pinned)
            branches[index] = origin.id;
    }
    return branches;
}

/// Equal code can still be another copy of it. A pair is confident only if an edge links it to another pair.
void BlockPairer::weighBySurroundings() {
    std::vector<bool> isLinked(origins_.size(), origins_.size() == 1);
    for (const Edge& edge : after_.function.edges) {
        if (!edge.from || !edge.to)
            continue;
        const BlockId from = after_.partners[edge.from.index()];
        const BlockId to = after_.partners[edge.to.index()];
        if (from && to && std::ranges::binary_search(before_.prints[to.index()].predecessors, from.index()))
            isLinked[edge.from.index()] = isLinked[edge.to.index()] = true;
    }
    for (const auto [index, origin] : llvm::enumerate(origins_))
        if (!isLinked[index] && origin.reason != Reason::Pinned)
            origin.confidence *= 0.85F;
}

void BlockPairer::finish(CodePairing& pairing) {
    for (const unsigned radius : {2, 1, 0}) {
        pairUnique(&BlockPrint::placed, radius, 0.99F, Reason::SameCode);
        pairUnique(&BlockPrint::content, radius, 0.97F, Reason::SameCode);
        growFromNeighbours(1.05);
    }
    pairUnique(&BlockPrint::callees, 0, 0.88F, Reason::SameCalls);
    if (keepsItsNumbering()) {
        for (std::uint32_t index = 0; index < origins_.size(); ++index)
            pair({index, index}, static_cast<float>(0.6 + 0.35 * likeness({index, index})),
                 Reason::SameOrder);
    } else {
        growFromNeighbours(0.75);
        alignGaps(0.7);
        growFromNeighbours(0.55);
        pair({0, 0}, 0.85F, Reason::SameOrder);
        alignGaps(0.45);
        growFromNeighbours(0.4);
    }
    weighBySurroundings();
    pairing.branches = pairBranches();
    pairing.blocks = std::move(origins_);
}

} // namespace pgolens
