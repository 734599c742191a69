#include "core/correspond/BlockFingerprints.h"

#include "core/correspond/Alignment.h"
#include "core/correspond/SourceGraph.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/Support/FormatVariadic.h>

namespace pgolens {
namespace {

/// A callee says as much about a block as the other three tokens of an instruction together.
constexpr std::size_t tokensOfCall = 3;
/// A call, a comparison of its result, and the branch.
constexpr std::uint32_t mostStepsFromTestedCall = 3;

Guid inlinedFrom(const Function& function, const Instruction& instruction, CurrentGuid currentGuid) {
    if (!instruction.location || !function[instruction.location].inlinedAt)
        return 0;
    return currentGuid(function[function[instruction.location].scope].function);
}

BlockFingerprint fingerprintOf(const Function& function, const Block& block, CurrentGuid currentGuid) {
    BlockFingerprint fingerprint;
    const auto addToken = [&fingerprint](std::uint64_t token) {
        fingerprint.tokens.push_back(static_cast<std::uint32_t>(token));
    };
    llvm::ArrayRef<Site> sites = function.sitesOf(block);
    std::uint64_t testedCall = 0;
    for (std::uint32_t index = block.instructions.begin; index < block.instructions.end; ++index) {
        const Instruction& instruction = function.instructions[index];
        Guid callee = 0;
        for (; !sites.empty() && sites.front().instruction <= index; sites = sites.drop_front())
            if (!sites.front().callee.empty())
                callee = currentGuid(sites.front().callee);
        const std::uint32_t column = instruction.location ? function[instruction.location].column : 0;
        const Guid origin = inlinedFrom(function, instruction, currentGuid);
        fingerprint.placed = mixHash(fingerprint.placed,
                                     mixHash(mixHash(mixHash(instruction.detail, callee), column), origin));
        fingerprint.content = mixHash(mixHash(fingerprint.content, instruction.detail), callee);
        addToken(instruction.shape);
        addToken(instruction.detail);
        addToken(mixHash(instruction.shape, column));
        if (origin != 0)
            addToken(mixHash(instruction.shape, origin));
        if (callee == 0)
            continue;
        fingerprint.callees = mixHash(fingerprint.callees, callee);
        fingerprint.tokens.insert(fingerprint.tokens.end(), tokensOfCall, static_cast<std::uint32_t>(callee));
        // A call just before the branch is usually what it tests.
        if (index + mostStepsFromTestedCall >= block.instructions.end)
            testedCall = callee;
    }
    if (decides(block))
        fingerprint.condition = mixHash(function.instructionsOf(block).back().test(), testedCall);
    return fingerprint;
}

void addSource(const FingerprintedCode& code, const Block& block, BlockFingerprint& fingerprint) {
    for (std::uint32_t index = block.instructions.begin; index < block.instructions.end; ++index) {
        const SourceTag tag = code.tagOf(index);
        if (tag.point)
            fingerprint.tokens.push_back(static_cast<std::uint32_t>(tag.context));
        if (tag.isUntouched) {
            fingerprint.statements.push_back(tag.context);
            fingerprint.isAnchored |=
                index + 1 < block.instructions.end || block.terminator != Terminator::Jump;
        }
        for (LocationId frame = code.function.instructions[index].location; frame;
             frame = code.function[frame].inlinedAt)
            if (const PointId point = code.tags[frame.index()].point)
                fingerprint.points.push_back(point.index());
    }
    sortUnique(fingerprint.statements);
    sortUnique(fingerprint.points);
}

/// Numbers the second and later uses of a name.
std::string distinct(const std::string& name, llvm::StringMap<unsigned>& uses) {
    const unsigned use = ++uses[name];
    return use == 1 ? name : name + " #" + std::to_string(use);
}

} // namespace

bool testsTheOpposite(const Function& before, const Block& oldBlock, const Function& after,
                      const Block& newBlock) {
    const auto branches = [](const Block& block) {
        return block.terminator == Terminator::Branch && block.instructions.size() > 0;
    };
    return branches(oldBlock) && branches(newBlock) &&
           before.instructionsOf(oldBlock).back().isOppositeOf(after.instructionsOf(newBlock).back());
}

FingerprintedCode::FingerprintedCode(const Function& function, std::vector<SourceTag> tags,
                                     CurrentGuid currentGuid)
    : function(function), tags(std::move(tags)) {
    blocks.reserve(function.blocks.size());
    for (const Block& block : function.blocks) {
        blocks.push_back(fingerprintOf(function, block, currentGuid));
        addSource(*this, block, blocks.back());
        llvm::sort(blocks.back().tokens);
    }
    for (const Edge& edge : function.edges) {
        if (!edge.from || !edge.to)
            continue;
        std::vector<std::uint32_t>& predecessors = blocks[edge.to.index()].predecessors;
        if (predecessors.empty() || predecessors.back() != edge.from.index())
            predecessors.push_back(edge.from.index());
    }
    for (const Site& site : function.sites)
        callees.push_back(currentGuid(site.callee));
}

Anchors::Anchors(const Function& function) {
    llvm::StringMap<unsigned> uses;
    for (const Block& block : function.blocks) {
        const std::uint64_t content =
            fingerprintOf(function, block, [](Name name) { return sourceName(name).guid(); }).content;
        blocks.push_back(distinct(llvm::formatv("block {0:x-8}", static_cast<std::uint32_t>(content)), uses));
    }
    for (const Site& site : function.sites) {
        constexpr std::array<llvm::StringRef, 4> kinds = {"call", "indirect call", "size of", "vtable"};
        const std::string name =
            kinds[static_cast<std::size_t>(site.kind)].str() + " " + sourceName(site.callee).str();
        sites.push_back(distinct(llvm::StringRef(name).rtrim().str(), uses));
    }
}

} // namespace pgolens
