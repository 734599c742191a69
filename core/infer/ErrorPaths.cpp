#include "core/infer/ErrorPaths.h"

#include <llvm/ADT/STLExtras.h>

namespace pgolens {
namespace {

/// On failure, `?` calls `from_residual` of the standard library's `Result`, which rustc inlines.
bool passesErrorOn(const Function& function, const Instruction& instruction) {
    return llvm::any_of(function.inlineStack(instruction.location), [&](const Location* frame) {
        const Scope& scope = function[frame->scope];
        return scope.file.text().ends_with("core/src/result.rs") &&
               scope.function.text().contains("from_residual");
    });
}

} // namespace

std::vector<bool> findDoomedBlocks(const Function& function, llvm::function_ref<bool(BlockId)> hasRun) {
    std::vector<std::vector<BlockId>> predecessors(function.blocks.size());
    std::vector<std::size_t> openWays;
    std::vector<BlockId> pending;
    for (const auto [index, block] : llvm::enumerate(function.blocks)) {
        // Unwinding is no way on.
        const llvm::ArrayRef<Edge> ways = function.edgesOf(block).take_front(
            block.terminator == Terminator::Invoke ? 1 : block.edges.size());
        openWays.push_back(ways.size());
        for (const Edge& way : ways)
            if (way.to)
                predecessors[way.to.index()].emplace_back(index);
        if (block.terminator == Terminator::Unreachable && !hasRun(BlockId(index)))
            pending.emplace_back(index);
    }
    std::vector<bool> isDoomed(function.blocks.size());
    while (!pending.empty()) {
        const BlockId block = pending.back();
        pending.pop_back();
        isDoomed[block.index()] = true;
        // The `unreachable` after an invoke of `throw` never runs, even where the invoke did.
        for (const BlockId before : predecessors[block.index()])
            if (--openWays[before.index()] == 0 &&
                (function[before].terminator != Terminator::Invoke || !hasRun(before)))
                pending.push_back(before);
    }
    return isDoomed;
}

EdgeId errorPathOf(const Function& function, const Block& block) {
    if (block.terminator != Terminator::Branch || block.edges.size() != 2)
        return {};
    const auto fails = [&](std::uint32_t edge) {
        return llvm::any_of(
            function.instructionsOf(function[function.edges[edge].to]),
            [&](const Instruction& instruction) { return passesErrorOn(function, instruction); });
    };
    const std::uint32_t first = block.edges.begin;
    if (fails(first) == fails(first + 1))
        return {};
    return EdgeId(fails(first) ? first : first + 1);
}

} // namespace pgolens
