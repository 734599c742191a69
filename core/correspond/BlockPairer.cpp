#include "core/correspond/BlockPairer.h"

#include "core/correspond/Confidence.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <unordered_map>

namespace pgolens {
namespace {

/// A join of more blocks than this says little about any one of them.
constexpr std::size_t mostPredecessors = 8;
/// What two blocks keep of their likeness if they end in different ways.
constexpr double likenessOfOtherEnding = 0.85;
/// Added to the likeness of the neighbours of a pair: for the same outcome of the same decision, for the only
/// predecessors, and for one of several, which a join vouches less for.
constexpr double bonusOfSameOutcome = 0.1;
constexpr double bonusOfOnlyPredecessor = 0.05;
constexpr double bonusOfOnePredecessor = -0.15;
/// The likeness, with its bonus, that each round asks for. Strict rounds come first, so that a poor pair
/// never takes a block from a good one. The first takes only equal neighbours.
constexpr double likenessOfEqualNeighbour = 1 + bonusOfOnlyPredecessor;
constexpr double likenessOfCloseNeighbour = 0.75;
constexpr double likenessOfCloseGap = 0.7;
constexpr double likenessOfFairNeighbour = 0.55;
constexpr double likenessOfLooseGap = 0.45;
constexpr double likenessOfLooseNeighbour = 0.4;

/// For each statement that just one block has, that block.
llvm::DenseMap<std::uint64_t, BlockId> homesOfStatements(llvm::ArrayRef<BlockFingerprint> blocks) {
    llvm::DenseMap<std::uint64_t, BlockId> homes;
    for (const auto [index, block] : llvm::enumerate(blocks))
        for (const std::uint64_t statement : block.statements)
            if (const auto [entry, isNew] = homes.try_emplace(statement, index); !isNew)
                entry->second = BlockId();
    return homes;
}

} // namespace

BlockPairer::BlockPairer(const FingerprintedCode& before, const FingerprintedCode& after)
    : before_{before.function, before.blocks, std::vector<BlockId>(before.blocks.size())},
      after_{after.function, after.blocks, std::vector<BlockId>(after.blocks.size())},
      origins_(after.blocks.size()) {}

/// Each free block's fingerprint, mixed with those of the blocks within `radius` edges of it.
std::vector<std::uint64_t> BlockPairer::Side::freeKeys(Fingerprint fingerprint, unsigned radius) const {
    std::vector<std::uint64_t> keys;
    for (const BlockFingerprint& block : fingerprints)
        keys.push_back(block.*fingerprint);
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
    if (before.isLandingPad != after.isLandingPad || areDifferentSource(blocks))
        return 0;
    const double overlap =
        overlapOf(before_.fingerprints[blocks.first].tokens, after_.fingerprints[blocks.second].tokens);
    return before.terminator == after.terminator ? overlap : likenessOfOtherEnding * overlap;
}

bool BlockPairer::isFree(IndexPair blocks) const {
    return !before_.partners[blocks.first] && !after_.partners[blocks.second];
}

bool BlockPairer::areDifferentSource(IndexPair blocks) const {
    const BlockFingerprint& before = before_.fingerprints[blocks.first];
    const BlockFingerprint& after = after_.fingerprints[blocks.second];
    return (before.isAnchored || after.isAnchored) && overlapOf(before.points, after.points) == 0;
}

/// Each untouched statement that stands in one block on each side votes for those two.
void BlockPairer::pairBySource() {
    const llvm::DenseMap<std::uint64_t, BlockId> oldHomes = homesOfStatements(before_.fingerprints);
    const llvm::DenseMap<std::uint64_t, BlockId> newHomes = homesOfStatements(after_.fingerprints);
    llvm::MapVector<IndexPair, std::size_t> votes;
    for (const auto [index, block] : llvm::enumerate(after_.fingerprints))
        for (const std::uint64_t statement : block.statements)
            if (const BlockId old = oldHomes.lookup(statement); old && newHomes.lookup(statement))
                ++votes[{old.index(), static_cast<std::uint32_t>(index)}];
    auto ranked = votes.takeVector();
    llvm::stable_sort(ranked, [](const auto& left, const auto& right) { return left.second > right.second; });
    for (const auto& [blocks, count] : ranked)
        // An instruction that was hoisted or sunk does not speak for its whole block.
        if (2 * count >= std::min(before_.fingerprints[blocks.first].statements.size(),
                                  after_.fingerprints[blocks.second].statements.size()))
            pair(blocks, confidence::sameSource, Reason::SameSource);
}

void BlockPairer::pair(IndexPair blocks, float confidence, Reason reason) {
    if (!isFree(blocks) || (reason != Reason::Pinned && areDifferentSource(blocks)))
        return;
    before_.partners[blocks.first] = BlockId(blocks.second);
    after_.partners[blocks.second] = BlockId(blocks.first);
    origins_[blocks.second] = {BlockId(blocks.first), confidence, reason};
    proposeNeighbours(blocks);
}

void BlockPairer::pairUnique(Fingerprint fingerprint, unsigned radius, float confidence, Reason reason) {
    for (const IndexPair& blocks :
         pairUniqueKeys(before_.freeKeys(fingerprint, radius), after_.freeKeys(fingerprint, radius)))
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
        before_.fingerprints[blocks.first].condition == after_.fingerprints[blocks.second].condition;
    const bool isOpposite = testsTheOpposite(before_.function, oldBlock, after_.function, newBlock);
    if (oldBlock.terminator == Terminator::Switch && newBlock.terminator == Terminator::Switch) {
        std::unordered_map<std::uint64_t, BlockId> cases;
        for (const Edge& edge : oldEdges.drop_front())
            cases.emplace(edge.caseValue, edge.to);
        propose(oldEdges.front().to, newEdges.front().to, bonusOfSameOutcome);
        for (const Edge& edge : newEdges.drop_front())
            if (const auto found = cases.find(edge.caseValue); found != cases.end())
                propose(found->second, edge.to, bonusOfSameOutcome);
    } else {
        for (const auto [oldSlot, oldEdge] : llvm::enumerate(oldEdges.take_front(mostPredecessors)))
            for (const auto [newSlot, newEdge] : llvm::enumerate(newEdges.take_front(mostPredecessors)))
                propose(oldEdge.to, newEdge.to,
                        (oldSlot == newSlot) != isOpposite && isSameDecision ? bonusOfSameOutcome : 0);
    }
    const std::vector<std::uint32_t>& oldSources = before_.fingerprints[blocks.first].predecessors;
    const std::vector<std::uint32_t>& newSources = after_.fingerprints[blocks.second].predecessors;
    if (oldSources.size() > mostPredecessors || newSources.size() > mostPredecessors)
        return;
    const double bonus =
        oldSources.size() == 1 && newSources.size() == 1 ? bonusOfOnlyPredecessor : bonusOfOnePredecessor;
    for (const std::uint32_t before : oldSources)
        for (const std::uint32_t after : newSources)
            propose(BlockId(before), BlockId(after), bonus);
}

void BlockPairer::growFromNeighbours(double leastLikeness) {
    while (!neighbours_.empty() && neighbours_.top().first >= leastLikeness) {
        const auto [score, blocks] = neighbours_.top();
        neighbours_.pop();
        pair(blocks, confidence::neighbour.at(score), Reason::Neighbour);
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
            pair(blocks, confidence::inOrder.at(likeness(blocks)), Reason::SameOrder);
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

/// Equal code can still be another copy of it. A pair is confident only if an edge links it to another pair.
void BlockPairer::weighBySurroundings() {
    std::vector<bool> isLinked(origins_.size(), origins_.size() == 1);
    for (const Edge& edge : after_.function.edges) {
        if (!edge.from || !edge.to)
            continue;
        const BlockId from = after_.partners[edge.from.index()];
        const BlockId to = after_.partners[edge.to.index()];
        if (from && to &&
            std::ranges::binary_search(before_.fingerprints[to.index()].predecessors, from.index()))
            isLinked[edge.from.index()] = isLinked[edge.to.index()] = true;
    }
    for (const auto [index, origin] : llvm::enumerate(origins_))
        if (!isLinked[index] && origin.reason != Reason::Pinned)
            origin.confidence *= confidence::isolated;
}

std::vector<Origin<BlockId>> BlockPairer::finish(Extent extent) && {
    pairBySource();
    for (const unsigned radius : {2, 1, 0}) {
        pairUnique(&BlockFingerprint::placed, radius, confidence::sameSource, Reason::SameCode);
        pairUnique(&BlockFingerprint::content, radius, confidence::sameContent, Reason::SameCode);
        growFromNeighbours(likenessOfEqualNeighbour);
    }
    pairUnique(&BlockFingerprint::callees, 0, confidence::sameCallees, Reason::SameCalls);
    if (extent == Extent::MovedCode) {
        growFromNeighbours(likenessOfFairNeighbour);
    } else if (keepsItsNumbering()) {
        for (std::uint32_t index = 0; index < origins_.size(); ++index)
            pair({index, index}, confidence::sameNumber.at(likeness({index, index})), Reason::SameOrder);
    } else {
        growFromNeighbours(likenessOfCloseNeighbour);
        alignGaps(likenessOfCloseGap);
        growFromNeighbours(likenessOfFairNeighbour);
        pair({0, 0}, confidence::entryBlocks, Reason::SameOrder);
        alignGaps(likenessOfLooseGap);
        growFromNeighbours(likenessOfLooseNeighbour);
    }
    weighBySurroundings();
    return std::move(origins_);
}

} // namespace pgolens
