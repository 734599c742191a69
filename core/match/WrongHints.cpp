#include "core/match/WrongHints.h"

#include "core/match/CodeFacts.h"
#include "core/match/sample/SampleFlow.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Support/BranchProbability.h>

namespace pgolens {
namespace {

constexpr std::uint64_t largestWeight = std::numeric_limits<std::uint32_t>::max();

/// Adds `counts` to the figures of `hint` if they contradict the `expected` weights.
void addIfContradicted(WrongHint& hint, llvm::ArrayRef<std::uint32_t> expected,
                       llvm::ArrayRef<std::uint64_t> counts, unsigned tolerance) {
    const std::size_t likely = llvm::max_element(expected) - expected.begin();
    if (expected[likely] == 0)
        return;
    const std::uint64_t unlikely = *llvm::min_element(expected);
    const auto promised = llvm::BranchProbability::getBranchProbability(
        expected[likely], expected[likely] + unlikely * (expected.size() - 1));
    hint.promised = promised.getNumerator() / static_cast<double>(llvm::BranchProbability::getDenominator());

    // LLVM judges the branch weights, which are the counts cut down to 32 bits.
    const std::uint64_t scale = *llvm::max_element(counts) / largestWeight + 1;
    std::uint64_t totalWeight = 0;
    for (const std::uint64_t count : counts)
        totalWeight += count / scale;
    const double allowance = 1.0 - std::min(tolerance, 99U) / 100.0;
    if (counts[likely] / scale >=
        static_cast<std::uint64_t>(static_cast<double>(promised.scale(totalWeight)) * allowance))
        return;
    for (const auto [slot, count] : llvm::enumerate(counts)) {
        hint.executions = llvm::SaturatingAdd(hint.executions, count);
        hint.wrong = llvm::SaturatingAdd(hint.wrong, slot == likely ? 0 : count);
    }
}

bool hasHints(const FunctionMatch& function) {
    const auto hasWeights = [](const Select& select) {
        return select.expectedWeights[0] != select.expectedWeights[1];
    };
    return function.code && function.weights.used() > 0 &&
           (std::ranges::any_of(function.code->blocks, &Block::hasExpectation) ||
            llvm::any_of(function.code->selects, hasWeights));
}

/// `copies` holds the edge counts of each copy that the compiler makes of the function. A hint is wrong if it
/// is wrong in one of them, and its figures are the sums over those.
void addWrongHints(std::vector<WrongHint>& hints, FunctionId id, const FunctionMatch& function,
                   llvm::ArrayRef<std::vector<std::uint64_t>> copies, unsigned tolerance) {
    const Function& code = *function.code;
    const auto hintAt = [&](BlockId block, LocationId location) {
        return WrongHint{id, block, location ? positionOf(code, location) : function.position};
    };
    for (const auto [index, block] : llvm::enumerate(code.blocks)) {
        if (!block.hasExpectation || block.edges.size() < 2)
            continue;
        const auto expected =
            llvm::map_to_vector(code.edgesOf(block), [](const Edge& edge) { return edge.expectedWeight; });
        WrongHint hint = hintAt(BlockId(index), code.instructionsOf(block).back().location);
        for (const llvm::ArrayRef<std::uint64_t> counts : copies)
            addIfContradicted(hint, expected, counts.slice(block.edges.begin, block.edges.size()), tolerance);
        if (hint.wrong > 0)
            hints.push_back(hint);
    }
    for (const auto [select, taken] : llvm::zip(code.selects, function.selectCounts)) {
        WrongHint hint = hintAt(select.block, code.instructions[select.instruction].location);
        const std::uint64_t executions = std::max(function.blockCounts[select.block.index()], taken);
        addIfContradicted(hint, select.expectedWeights, {taken, executions - taken}, tolerance);
        if (hint.wrong > 0)
            hints.push_back(hint);
    }
}

} // namespace

std::vector<WrongHint> findWrongHints(const Match& match, unsigned tolerance) {
    std::optional<SampleFlow> flow;
    if (isSampleKind(match.kind) && match.profile->sample)
        flow.emplace(match, hasHints);
    std::vector<WrongHint> hints;
    for (const auto [index, function] : llvm::enumerate(match.functions)) {
        if (!hasHints(*function))
            continue;
        if (flow)
            addWrongHints(hints, FunctionId(index), *function, flow->edgeCountsOf(*function), tolerance);
        else if (!function->edgeCounts.empty())
            addWrongHints(hints, FunctionId(index), *function, function->edgeCounts, tolerance);
    }
    std::ranges::stable_sort(hints, std::greater(), &WrongHint::wrong);
    return hints;
}

} // namespace pgolens
