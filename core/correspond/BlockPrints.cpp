#include "core/correspond/BlockPrints.h"

#include "core/correspond/Alignment.h"
#include "core/correspond/Outlines.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/Support/FormatVariadic.h>

namespace pgolens {
namespace {

Guid inlinedFrom(const Function& function, const Instruction& instruction, CurrentGuid currentGuid) {
    if (!instruction.location || !function[instruction.location].inlinedAt)
        return 0;
    return currentGuid(function[function[instruction.location].scope].function);
}

BlockPrint printBlock(const Function& function, const Block& block, CurrentGuid currentGuid) {
    BlockPrint print;
    const auto addToken = [&print](std::uint64_t token) {
        print.tokens.push_back(static_cast<std::uint32_t>(token));
    };
    llvm::ArrayRef<Site> sites = function.sitesOf(block);
    std::uint64_t testedCall = 0;
    for (std::uint32_t index = block.instructions.begin; index < block.instructions.end; ++index) {
        const Instruction& instruction = function.instructions[index];
        Guid callee = 0;
        for (; !sites.empty() && sites.front().instruction <= index; sites = sites.drop_front())
            if (!sites.front().callee.empty())
                callee = currentGuid(sites.front().callee);
        const std::uint64_t placed = placedPrint(function, instruction, callee, currentGuid);
        print.placed = mixHash(print.placed, placed);
        print.content = mixHash(mixHash(print.content, instruction.detail), callee);
        addToken(instruction.shape);
        addToken(instruction.detail);
        addToken(
            mixHash(instruction.shape, instruction.location ? function[instruction.location].column : 0));
        if (const Guid origin = inlinedFrom(function, instruction, currentGuid))
            addToken(mixHash(instruction.shape, origin));
        if (callee == 0)
            continue;
        print.callees = mixHash(print.callees, callee);
        print.tokens.insert(print.tokens.end(), 3, static_cast<std::uint32_t>(callee));
        // A call just before the branch is usually what it tests.
        if (index + 3 >= block.instructions.end)
            testedCall = callee;
    }
    if ((block.terminator == Terminator::Branch || block.terminator == Terminator::Switch) &&
        block.instructions.size() > 0)
        print.condition = mixHash(function.instructionsOf(block).back().test(), testedCall);
    llvm::sort(print.tokens);
    return print;
}

/// Numbers the second and later uses of a name.
std::string distinct(const std::string& name, llvm::StringMap<unsigned>& uses) {
    const unsigned use = ++uses[name];
    return use == 1 ? name : name + " #" + std::to_string(use);
}

} // namespace

std::uint64_t placedPrint(const Function& function, const Instruction& instruction, Guid callee,
                          CurrentGuid currentGuid) {
    const std::uint32_t column = instruction.location ? function[instruction.location].column : 0;
    return mixHash(mixHash(mixHash(instruction.detail, callee), column),
                   inlinedFrom(function, instruction, currentGuid));
}

bool testsTheOpposite(const Function& before, const Block& oldBlock, const Function& after,
                      const Block& newBlock) {
    const auto branches = [](const Block& block) {
        return block.terminator == Terminator::Branch && block.instructions.size() > 0;
    };
    return branches(oldBlock) && branches(newBlock) &&
           before.instructionsOf(oldBlock).back().isOppositeOf(after.instructionsOf(newBlock).back());
}

std::vector<BlockPrint> printBlocks(const Function& function, CurrentGuid currentGuid) {
    std::vector<BlockPrint> prints;
    prints.reserve(function.blocks.size());
    for (const Block& block : function.blocks)
        prints.push_back(printBlock(function, block, currentGuid));
    for (const Edge& edge : function.edges) {
        if (!edge.from || !edge.to)
            continue;
        std::vector<std::uint32_t>& predecessors = prints[edge.to.index()].predecessors;
        if (predecessors.empty() || predecessors.back() != edge.from.index())
            predecessors.push_back(edge.from.index());
    }
    return prints;
}

Anchors::Anchors(const Function& function) {
    llvm::StringMap<unsigned> uses;
    for (const BlockPrint& print : printBlocks(function, [](Name name) { return sourceName(name).guid(); }))
        blocks.push_back(
            distinct(llvm::formatv("block {0:x-8}", static_cast<std::uint32_t>(print.content)), uses));
    for (const Site& site : function.sites) {
        constexpr std::array<llvm::StringRef, 4> kinds = {"call", "indirect call", "size of", "vtable"};
        const std::string name =
            kinds[static_cast<std::size_t>(site.kind)].str() + " " + sourceName(site.callee).str();
        sites.push_back(distinct(llvm::StringRef(name).rtrim().str(), uses));
    }
}

} // namespace pgolens
