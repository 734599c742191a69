#include "core/match/WrongHints.h"

#include "core/match/CodeFacts.h"
#include "core/match/sample/SampleFlow.h"
#include "core/program/Expectation.h"

#include <llvm/ADT/SmallVectorExtras.h>

namespace pgolens {
namespace {

/// Judges copies of hints, and adds up the wrong ones by their place in the source.
class HintJudge {
public:
    explicit HintJudge(unsigned tolerance) : allowance_(1.0 - std::min(tolerance, 99U) / 100.0) {}

    void addWarning(FunctionId function, const HintWarning& warning) {
        if (isBroken(warning.promised, warning.right, warning.executions))
            add({function, warning.position, warning.executions, warning.executions - warning.right},
                warning.promised);
    }

    void addBranches(FunctionId id, const FunctionMatch& function, llvm::ArrayRef<std::uint64_t> edgeCounts,
                     bool isEstimated) {
        const Function& code = *function.code;
        for (const Block& block : code.blocks)
            if (block.hasExpectation && block.edges.size() > 1)
                addCounts({.function = id,
                           .position = placeOf(function, block.condition),
                           .isEstimated = isEstimated},
                          llvm::map_to_vector(code.edgesOf(block),
                                              [](const Edge& edge) { return edge.expectedWeight; }),
                          edgeCounts.slice(block.edges.begin, block.edges.size()));
    }

    void addSelects(FunctionId id, const FunctionMatch& function) {
        for (const auto [select, taken] : llvm::zip(function.code->selects, function.selectCounts)) {
            const std::uint64_t executions = std::max(function.blockCounts[select.block.index()], taken);
            addCounts({id, placeOf(function, function.code->instructions[select.instruction].location)},
                      select.expectedWeights, {taken, executions - taken});
        }
    }

    std::vector<WrongHint> ranked() const {
        std::vector<WrongHint> hints;
        for (const auto& [place, sum] : sums_)
            hints.push_back(sum.hint);
        std::ranges::stable_sort(hints, std::greater(), &WrongHint::wrong);
        return hints;
    }

private:
    struct Sum {
        WrongHint hint;
        std::uint64_t worstCopy = 0;
    };

    static Position placeOf(const FunctionMatch& function, LocationId location) {
        return location ? positionOf(*function.code, location) : function.position;
    }

    bool isBroken(llvm::BranchProbability promised, std::uint64_t right, std::uint64_t executions) const {
        return right <
               static_cast<std::uint64_t>(static_cast<double>(promised.scale(executions)) * allowance_);
    }

    void addCounts(WrongHint hint, llvm::ArrayRef<std::uint32_t> expected,
                   llvm::ArrayRef<std::uint64_t> counts) {
        const std::size_t likely = llvm::max_element(expected) - expected.begin();
        // LLVM judges the branch weights, which are the counts cut down to 32 bits.
        const std::uint64_t scale =
            *llvm::max_element(counts) / std::numeric_limits<std::uint32_t>::max() + 1;
        std::uint64_t totalWeight = 0;
        for (const auto [slot, count] : llvm::enumerate(counts)) {
            totalWeight += count / scale;
            hint.executions = llvm::SaturatingAdd(hint.executions, count);
            hint.wrong = llvm::SaturatingAdd(hint.wrong, slot == likely ? 0 : count);
        }
        if (isBroken(promiseOf(expected), counts[likely] / scale, totalWeight))
            add(hint, promiseOf(expected));
    }

    void add(WrongHint copy, llvm::BranchProbability promised) {
        const Position& place = copy.position;
        // Without a line, hints cannot be told apart by their place.
        Sum& sum = sums_[{place.file, place.line, place.column, place.line == 0 ? sums_.size() : 0}];
        const WrongHint before = sum.hint;
        if (copy.wrong > sum.worstCopy) {
            sum = {copy, copy.wrong};
            sum.hint.promised =
                promised.getNumerator() / static_cast<double>(llvm::BranchProbability::getDenominator());
        }
        sum.hint.executions = llvm::SaturatingAdd(before.executions, copy.executions);
        sum.hint.wrong = llvm::SaturatingAdd(before.wrong, copy.wrong);
    }

    double allowance_;
    std::map<std::tuple<Name, std::uint32_t, std::uint32_t, std::size_t>, Sum> sums_;
};

void judgeSamples(HintJudge& judge, const Match& match, const HintWarnings& loaded) {
    if (!loaded.warnings.empty()) {
        const FunctionIndex functions(match);
        for (const HintWarning& warning : loaded.warnings) {
            const FunctionId owner = functions.find(warning.owner.guid());
            if (const FunctionId function = owner ? owner : functions.find(warning.host.guid()))
                judge.addWarning(function, warning);
        }
    }
    const auto needsEstimate = [&](const FunctionMatch& function) {
        return function.code && function.weights.used() > 0 && !loaded.units.contains(function.code.unit) &&
               hasHints(*function.code);
    };
    const SampleFlow flow(match, needsEstimate);
    for (const auto [index, function] : llvm::enumerate(match.functions))
        if (needsEstimate(*function))
            for (const std::vector<std::uint64_t>& edgeCounts : flow.edgeCountsOf(*function))
                judge.addBranches(FunctionId(index), *function, edgeCounts, true);
}

} // namespace

bool hasHints(const Function& function) {
    return std::ranges::any_of(function.blocks, &Block::hasExpectation);
}

std::vector<WrongHint> findWrongHints(const Match& match, unsigned tolerance, const HintWarnings& warnings) {
    HintJudge judge(tolerance);
    if (isSampleKind(match.kind) && match.profile->sample) {
        judgeSamples(judge, match, warnings);
        return judge.ranked();
    }
    for (const auto [index, function] : llvm::enumerate(match.functions))
        if (function->code && function->weights.used() > 0 && !function->edgeCounts.empty()) {
            judge.addBranches(FunctionId(index), *function, function->edgeCounts, false);
            judge.addSelects(FunctionId(index), *function);
        }
    return judge.ranked();
}

} // namespace pgolens
