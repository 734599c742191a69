#include "core/compare/Changes.h"

#include "core/match/BlockNames.h"
#include "core/match/CodeFacts.h"
#include "core/support/Format.h"

namespace pgolens {
namespace {

std::uint64_t totalOf(llvm::ArrayRef<Target> targets) {
    std::uint64_t total = 0;
    for (const Target& target : targets)
        total = llvm::SaturatingAdd(total, target.count);
    return total;
}

std::uint64_t countOf(llvm::ArrayRef<Target> targets, std::uint64_t value) {
    const auto* found = std::ranges::find(targets, value, &Target::value);
    return found == targets.end() ? 0 : found->count;
}

/// The last position in a block: a terminator may have none of its own.
Position positionOfBranch(const Function& code, const Block& block) {
    for (const Instruction& instruction : llvm::reverse(code.instructionsOf(block)))
        if (instruction.location && code[instruction.location].line != 0)
            return positionOf(code, instruction.location);
    return {};
}

} // namespace

double importanceOf(const ProfileDiff& diff, CountPair weight) {
    return (shareOf(weight.before, diff.before->weights.total()) +
            shareOf(weight.after, diff.after->weights.total())) /
           2;
}

void markIfHot(FunctionChange::Side& side, std::uint64_t count, std::uint64_t threshold) {
    side.isHot = side.isHot || (count != 0 && count >= threshold);
}

void addFlip(ProfileDiff& diff, FlippedBranch flip, ChangePlace place) {
    flip.place = std::move(place);
    flip.place.importance = importanceOf(diff, {flip.before.total, flip.after.total});
    diff.flippedBranches.push_back(std::move(flip));
}

bool addExactFlips(ProfileDiff& diff, std::size_t function) {
    const FunctionMatch& before = (*diff.before)[diff.functions[function].before.id];
    const FunctionMatch& after = (*diff.after)[diff.functions[function].after.id];
    if (!after.code || before.code != after.code || before.edgeCounts.empty() || after.edgeCounts.empty())
        return false;
    const Function& code = *after.code;
    for (const auto [index, block] : llvm::enumerate(code.blocks)) {
        // Cases that share a destination are one way.
        std::map<BlockId, CountPair> ways;
        for (std::uint32_t edge = block.edges.begin; edge < block.edges.end; ++edge) {
            CountPair& way = ways[code.edges[edge].to];
            way = {llvm::SaturatingAdd(way.before, before.edgeCounts[edge]),
                   llvm::SaturatingAdd(way.after, after.edgeCounts[edge])};
        }
        if (const std::optional<FlippedBranch> flip = flipOf(llvm::to_vector(llvm::make_second_range(ways))))
            addFlip(diff, *flip, {function, positionOfBranch(code, block), blockName(code, BlockId(index))});
    }
    for (const auto [select, earlier, later] :
         llvm::zip(code.selects, before.selectCounts, after.selectCounts)) {
        const std::size_t block = select.block.index();
        const CountPair otherwise = {std::max(before.blockCounts[block], earlier) - earlier,
                                     std::max(after.blockCounts[block], later) - later};
        if (const std::optional<FlippedBranch> flip = flipOf({{earlier, later}, otherwise}))
            addFlip(diff, *flip,
                    {function, positionOf(code, code.instructions[select.instruction].location),
                     "select in block " + std::to_string(block)});
    }
    return true;
}

void addTargetChange(ProfileDiff& diff, ChangePlace place, SiteRole role, llvm::ArrayRef<Target> before,
                     llvm::ArrayRef<Target> after) {
    // A tie on either side is no change.
    if (before.empty() || after.empty() || countOf(before, after.front().value) == before.front().count ||
        countOf(after, before.front().value) == after.front().count)
        return;
    const CountPair total = {totalOf(before), totalOf(after)};
    place.importance = importanceOf(diff, total);
    diff.changedTargets.push_back(
        {std::move(place), role, {before.front(), total.before}, {after.front(), total.after}});
}

} // namespace pgolens
