#include "core/extract/CounterPlanner.h"

#include "core/program/Components.h"

#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Analysis/BranchProbabilityInfo.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Support/CRC.h>
#include <llvm/Support/Endian.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <numeric>

namespace pgolens {
namespace {

constexpr std::uint64_t criticalEdgeFactor = 1000;

bool leavesAtOnce(const Function& facts) {
    return !facts.edges[1].to;
}

/// Instrumentation looks no further than an entry block without successors.
std::size_t consideredEdges(const Function& facts) {
    return leavesAtOnce(facts) ? 2 : facts.edges.size();
}

bool hasRoom(const llvm::BasicBlock& block) {
    return block.getFirstInsertionPt() != block.end();
}

/// For each successor slot, the probability of reaching its block by any slot.
std::vector<llvm::BranchProbability> targetProbabilities(const llvm::BasicBlock& block,
                                                         const llvm::BranchProbabilityInfo& estimates) {
    struct Target {
        llvm::BranchProbability sum = llvm::BranchProbability::getZero();
        unsigned slots = 0;
    };
    llvm::SmallDenseMap<const llvm::BasicBlock*, Target> targets;
    bool isUniform = true;
    for (const auto [slot, successor] : llvm::enumerate(llvm::successors(&block))) {
        const llvm::BranchProbability probability =
            estimates.getEdgeProbability(&block, static_cast<unsigned>(slot));
        isUniform = isUniform && probability == llvm::BranchProbability(1, llvm::succ_size(&block));
        Target& target = targets[successor];
        target.sum += probability;
        ++target.slots;
    }
    // Without estimates LLVM divides where it would add, which rounds otherwise. It is asked once for each
    // number of slots, since each answer costs a pass over all of them.
    llvm::SmallDenseMap<unsigned, llvm::BranchProbability> bySlots;
    std::vector<llvm::BranchProbability> result;
    for (const llvm::BasicBlock* successor : llvm::successors(&block)) {
        const Target& target = targets[successor];
        if (isUniform && !bySlots.contains(target.slots))
            bySlots[target.slots] = estimates.getEdgeProbability(&block, successor);
        result.push_back(isUniform ? bySlots[target.slots] : target.sum);
    }
    return result;
}

/// The first of the heaviest edges that were offered.
struct Heaviest {
    std::size_t edge = 0;
    std::uint64_t weight = 0;

    void offer(std::size_t candidate, std::uint64_t candidateWeight) {
        if (candidateWeight > weight)
            *this = {candidate, candidateWeight};
    }
};

/// A program may never leave a function, so of two like edges the one nearer to the entry gets the counter.
void preferCounting(Heaviest early, Heaviest late, std::vector<std::uint64_t>& weights) {
    if (early.weight >= late.weight && early.weight * 2 < late.weight * 3) {
        weights[early.edge] = late.weight;
        weights[late.edge] = early.weight + 1;
    }
}

} // namespace

CounterPlanner::CounterPlanner(llvm::Function& function, const Function& facts,
                               llvm::FunctionAnalysisManager& analyses)
    : facts_(facts), candidates_(consideredEdges(facts)) {
    if (leavesAtOnce(facts))
        return;
    candidates_[0].weight =
        analyses.getResult<llvm::BlockFrequencyAnalysis>(function).getEntryFreq().getFrequency();
    for (auto [block, blockFacts] : llvm::zip_equal(function, facts.blocks))
        weigh(block, blockFacts.edges, analyses);
}

void CounterPlanner::weigh(llvm::BasicBlock& block, Span edges, llvm::FunctionAnalysisManager& analyses) {
    llvm::Function& function = *block.getParent();
    const std::uint64_t frequency =
        analyses.getResult<llvm::BlockFrequencyAnalysis>(function).getBlockFreq(&block).getFrequency();
    if (llvm::succ_empty(&block)) {
        candidates_[edges.begin].weight = frequency;
        return;
    }
    const llvm::LoopInfo& loops = analyses.getResult<llvm::LoopAnalysis>(function);
    const std::vector<llvm::BranchProbability> probabilities =
        targetProbabilities(block, analyses.getResult<llvm::BranchProbabilityAnalysis>(function));
    const llvm::Instruction* terminator = block.getTerminator();
    llvm::SmallDenseMap<const llvm::BasicBlock*, std::uint32_t> lastEdgeTo;
    for (unsigned slot = 0; slot < edges.size(); ++slot) {
        const llvm::BasicBlock* target = terminator->getSuccessor(slot);
        const EdgeId id(edges.begin + slot);
        Candidate& edge = candidates_[id.index()];
        edge.isCritical = llvm::isCriticalEdge(terminator, slot);
        const std::uint64_t scale =
            edge.isCritical ? llvm::SaturatingMultiply(frequency, criticalEdgeFactor) : frequency;
        edge.weight = std::max<std::uint64_t>(probabilities[slot].scale(scale), 1);
        edge.entersLoop = loops.isLoopHeader(target) && !loops.getLoopFor(target)->contains(&block);
        edge.isPreferred = edge.isCritical && target->isLandingPad();
        edge.isIgnored = llvm::isPresplitCoroSuspendExitEdge(block, *target);
        edge.canHoldCounter = edge.isCritical
                                  ? !target->isEHPad() && !llvm::isa<llvm::IndirectBrInst>(terminator)
                                  : hasRoom(edges.size() == 1 ? block : *target);
        const auto [last, isFirst] = lastEdgeTo.try_emplace(target, id.index());
        edge.firstParallel = isFirst ? id : candidates_[last->second].firstParallel;
        if (!isFirst)
            candidates_[std::exchange(last->second, id.index())].nextParallel = id;
    }
}

std::vector<std::uint64_t> CounterPlanner::weights(bool entryFirst, bool loopEntries) const {
    std::vector<std::uint64_t> weights;
    weights.reserve(candidates_.size());
    for (const Candidate& edge : candidates_)
        weights.push_back(loopEntries && edge.entersLoop ? 1 : edge.weight);
    if (leavesAtOnce(facts_))
        return weights;
    if (entryFirst)
        weights[0] = 0;

    Heaviest exit;
    Heaviest fromEntry;
    Heaviest toExit;
    for (std::size_t index = 1; index < weights.size(); ++index) {
        const Edge& edge = facts_.edges[index];
        if (!edge.to) {
            exit.offer(index, weights[index]);
            continue;
        }
        if (edge.from == BlockId(0))
            fromEntry.offer(index, weights[index]);
        if (!facts_.edgesOf(facts_[edge.to]).front().to)
            toExit.offer(index, weights[index]);
    }
    preferCounting({0, weights[0]}, exit, weights);
    preferCounting(fromEntry, toExit, weights);
    return weights;
}

std::vector<bool> CounterPlanner::spanningTree(llvm::ArrayRef<std::uint32_t> order) const {
    Components components(facts_);
    std::vector<bool> isInTree(candidates_.size());
    const auto offer = [&](std::uint32_t index) {
        if (!candidates_[index].isIgnored && components.add(facts_.edges[index]))
            isInTree[index] = true;
    };
    for (const std::uint32_t index : order)
        if (candidates_[index].isPreferred)
            offer(index);
    // Where nothing leaves the function, only a counter can tell how often it was entered.
    const bool countsEntry = leavesAtOnce(facts_) || std::ranges::all_of(facts_.edges, [](const Edge& edge) {
                                 return bool(edge.to);
                             });
    for (const std::uint32_t index : order)
        if (index != 0 || !countsEntry)
            offer(index);
    return isInTree;
}

CounterPlan CounterPlanner::plan(bool entryFirst, bool loopEntries) const {
    const std::vector<std::uint64_t> weight = weights(entryFirst, loopEntries);
    std::vector<std::uint32_t> order(weight.size());
    std::iota(order.begin(), order.end(), 0);
    llvm::stable_sort(order, [&weight](std::uint32_t a, std::uint32_t b) { return weight[a] > weight[b]; });
    const std::vector<bool> isInTree = spanningTree(order);
    if (entryFirst)
        std::swap(order.front(), order.back());

    CounterPlan plan;
    // Of parallel edges, a counter goes to the first that is not yet split, whichever of them asked for it.
    llvm::SmallDenseMap<std::uint32_t, EdgeId> unsplit;
    for (const std::uint32_t index : order) {
        const Candidate& edge = candidates_[index];
        if (isInTree[index])
            continue;
        EdgeId id(index);
        if (edge.isCritical) {
            EdgeId& next = unsplit.try_emplace(edge.firstParallel.index(), edge.firstParallel).first->second;
            id = std::exchange(next, candidates_[next.index()].nextParallel);
        }
        (edge.canHoldCounter && !edge.isIgnored ? plan.counted : plan.uncountable).push_back(id);
    }
    for (std::size_t index = candidates_.size(); index < facts_.edges.size(); ++index)
        plan.uncountable.emplace_back(index);
    return plan;
}

bool CounterPlanner::hasLoops() const {
    return std::ranges::any_of(candidates_, &Candidate::entersLoop);
}

std::size_t CounterPlanner::criticalEdges() const {
    return std::ranges::count_if(candidates_, &Candidate::isCritical);
}

std::uint64_t cfgHash(const Function& facts, std::optional<std::uint64_t> coverageTerm) {
    // Blocks are numbered as the edges first mention them.
    std::vector<std::uint32_t> numbers(facts.blocks.size());
    std::uint32_t lastNumber = 0;
    for (const Edge& edge : llvm::ArrayRef(facts.edges).take_front(consideredEdges(facts)))
        for (const BlockId block : {edge.from, edge.to})
            if (block && numbers[block.index()] == 0)
                numbers[block.index()] = ++lastNumber;
    std::vector<llvm::support::ulittle32_t> successors;
    for (const Edge& edge : llvm::drop_begin(facts.edges))
        if (edge.to && numbers[edge.to.index()] != 0)
            successors.emplace_back(numbers[edge.to.index()]);

    const auto sites = [&facts](SiteKind kind) -> std::uint64_t {
        return std::ranges::count(facts.sites, kind, &Site::kind);
    };
    std::vector<llvm::support::ulittle64_t> amounts;
    for (const std::uint64_t amount :
         {std::uint64_t{coverageTerm ? 0 : facts.selects.size()}, sites(SiteKind::IndirectCall),
          sites(SiteKind::MemOp), coverageTerm.value_or(consideredEdges(facts))})
        amounts.emplace_back(amount);
    const auto checksum = [](const auto& words) -> std::uint64_t {
        llvm::JamCRC crc;
        crc.update({reinterpret_cast<const std::uint8_t*>(words.data()), words.size() * sizeof(words[0])});
        return crc.getCRC();
    };
    return ((checksum(amounts) << 28) + checksum(successors)) & llvm::maskTrailingOnes<std::uint64_t>(60);
}

} // namespace pgolens
