#include "core/match/WrongHints.h"

#include "core/match/CodeFacts.h"

#include <llvm/Support/BranchProbability.h>

namespace pgolens {
namespace {

constexpr std::uint64_t largestWeight = std::numeric_limits<std::uint32_t>::max();

/// Fills in the figures of `hint`, and tells whether `counts` contradict the `expected` weights.
bool isContradicted(WrongHint& hint, llvm::ArrayRef<std::uint32_t> expected,
                    llvm::ArrayRef<std::uint64_t> counts, unsigned tolerance) {
    const std::size_t likely = llvm::max_element(expected) - expected.begin();
    if (expected[likely] == 0)
        return false;
    const std::uint64_t unlikely = *llvm::min_element(expected);
    const auto promised = llvm::BranchProbability::getBranchProbability(
        expected[likely], expected[likely] + unlikely * (expected.size() - 1));
    hint.promised = promised.getNumerator() / static_cast<double>(llvm::BranchProbability::getDenominator());

    // LLVM judges the branch weights, which are the counts cut down to 32 bits.
    const std::uint64_t scale = *llvm::max_element(counts) / largestWeight + 1;
    std::uint64_t totalWeight = 0;
    for (const std::uint64_t count : counts) {
        totalWeight += count / scale;
        hint.executions = llvm::SaturatingAdd(hint.executions, count);
    }
    hint.wrong = hint.executions - counts[likely];
    const double allowance = 1.0 - std::min(tolerance, 99U) / 100.0;
    return counts[likely] / scale <
           static_cast<std::uint64_t>(static_cast<double>(promised.scale(totalWeight)) * allowance);
}

void addWrongHints(std::vector<WrongHint>& hints, FunctionId id, const FunctionMatch& function,
                   unsigned tolerance) {
    const Function& code = *function.code;
    const auto check = [&](BlockId block, LocationId location, llvm::ArrayRef<std::uint32_t> expected,
                           llvm::ArrayRef<std::uint64_t> counts) {
        WrongHint hint = {id, block, location ? positionOf(code, location) : function.position};
        if (isContradicted(hint, expected, counts, tolerance))
            hints.push_back(hint);
    };
    for (const auto [index, block] : llvm::enumerate(code.blocks)) {
        if (!block.hasExpectation || block.edges.size() < 2 || function.blockCounts[index] == 0)
            continue;
        const auto expected =
            llvm::map_range(code.edgesOf(block), [](const Edge& edge) { return edge.expectedWeight; });
        check(BlockId(index), code.instructionsOf(block).back().location, llvm::to_vector(expected),
              llvm::ArrayRef(function.edgeCounts).slice(block.edges.begin, block.edges.size()));
    }
    for (const auto [select, taken] : llvm::zip(code.selects, function.selectCounts))
        check(select.block, code.instructions[select.instruction].location, select.expectedWeights,
              {taken, function.blockCounts[select.block.index()] - taken});
}

} // namespace

std::vector<WrongHint> findWrongHints(const Match& match, unsigned tolerance) {
    std::vector<WrongHint> hints;
    for (const auto [index, function] : llvm::enumerate(match.functions))
        if (function->code && !function->edgeCounts.empty() && function->weights.used() > 0)
            addWrongHints(hints, FunctionId(index), *function, tolerance);
    std::ranges::stable_sort(hints, std::greater(), &WrongHint::wrong);
    return hints;
}

} // namespace pgolens
