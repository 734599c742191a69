#include "core/correspond/CodeKeys.h"

#include "core/correspond/Alignment.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace pgolens {
namespace {

/// Callers further out than this seldom change how code behaves, and each level costs memory.
constexpr std::size_t mostCallers = 2;

/// Keeps the sorts of keys apart.
enum KeySort : std::uint8_t { OfCopy = 1, OfHost, OfStackEnd, OfPoint };

} // namespace

CodeKeys::CodeKeys(const Function& function, const Correspondence& correspondence, Revision revision)
    : function_(function), renames_(correspondence.renames()), revision_(revision),
      tags_(correspondence.tagsOf(function, revision)) {
    if (empty())
        return;
    for (const auto [id, block] : llvm::enumerate(function.blocks))
        for (std::uint32_t index = block.instructions.begin; index < block.instructions.end; ++index) {
            const bool isDecision = index + 1 == block.instructions.end && decides(block);
            if (!tagOf(index).point || (!function.instructions[index].isSampled && !isDecision))
                continue;
            if (BlockId& home = homes_.try_emplace(copyOf(index), id).first->second; home != BlockId(id))
                home = BlockId();
            if (isDecision)
                choices_[copyOf(index)].push_back(index);
        }
    for (const Select& select : function.selects)
        if (tagOf(select.instruction).point)
            choices_[copyOf(select.instruction)].push_back(select.instruction);
    for (auto& instructions : llvm::make_second_range(choices_))
        llvm::sort(instructions);
}

bool CodeKeys::empty() const {
    return llvm::none_of(tags_, [](const SourceTag& tag) { return bool(tag.point); });
}

SourceTag CodeKeys::tagOf(std::uint32_t instruction) const {
    const LocationId location = function_.instructions[instruction].location;
    return location ? tags_[location.index()] : SourceTag();
}

CodeKeys::Copy CodeKeys::copyOf(std::uint32_t instruction) const {
    return {tagOf(instruction).point.index(),
            function_[function_.instructions[instruction].location].inlinedAt.index()};
}

Guid CodeKeys::todaysGuid(Name name) const {
    const Guid guid = sourceName(name).guid();
    return revision_ == Revision::Trained ? renames_.current(guid) : guid;
}

std::uint64_t CodeKeys::keyOf(PointId point) {
    return mixHash(OfPoint, point.index());
}

llvm::SmallVector<CodeKey, 8> CodeKeys::keysOf(std::uint32_t instruction) const {
    const SourceTag tag = tagOf(instruction);
    if (!tag.point)
        return {};
    const Guid host = todaysGuid(function_.name);
    llvm::SmallVector<CodeKey, 8> keys = {
        {mixHash(mixHash(OfCopy, tag.context), host), CodeKey::Scope::SameCopy}};

    // One key for each depth of the inline stack, as far as its calls have counterparts.
    const Location* frame = &function_[function_.instructions[instruction].location];
    llvm::SmallVector<std::uint64_t, mostCallers + 1> stacks = {mixHash(
        keyOf(tag.point), todaysGuid(frame->inlinedAt ? function_[frame->scope].function : function_.name))};
    for (; frame->inlinedAt && tags_[frame->inlinedAt.index()].point && stacks.size() <= mostCallers;
         frame = &function_[frame->inlinedAt])
        stacks.push_back(mixHash(stacks.back(), tags_[frame->inlinedAt.index()].point.index()));
    for (const auto [fromOutside, stack] : llvm::enumerate(llvm::reverse(stacks))) {
        // Where today's stack goes on and a trained one ends, that call was not inlined then, and is the same
        // call.
        const bool endsHere = fromOutside == 0 && !frame->inlinedAt;
        if (endsHere == (revision_ == Revision::Trained))
            keys.push_back({mixHash(OfStackEnd, stack), CodeKey::Scope::LikeCopies});
        keys.push_back({stack, CodeKey::Scope::LikeCopies});
    }
    keys.push_back({mixHash(mixHash(OfHost, tag.point.index()), host), CodeKey::Scope::LikeCopies});
    keys.push_back({keyOf(tag.point), CodeKey::Scope::AllCopies});
    return keys;
}

std::uint64_t CodeKeys::rankOf(std::uint32_t instruction) const {
    const auto found = tagOf(instruction).point ? choices_.find(copyOf(instruction)) : choices_.end();
    if (found == choices_.end())
        return mixHash(1, 0);
    return mixHash(found->second.size(),
                   llvm::lower_bound(found->second, instruction) - found->second.begin());
}

std::vector<std::uint32_t> CodeKeys::witnessesOf(const Block& block) const {
    std::vector<std::uint32_t> witnesses;
    llvm::SmallDenseSet<Copy, 8> seen;
    const BlockId id(&block - function_.blocks.data());
    for (std::uint32_t index = block.instructions.begin; index < block.instructions.end; ++index)
        if (tagOf(index).point && homes_.lookup(copyOf(index)) == id && seen.insert(copyOf(index)).second)
            witnesses.push_back(index);
    return witnesses;
}

std::vector<std::uint64_t> CodeKeys::targets() const {
    std::vector<std::uint64_t> targets;
    for (const Block& block : function_.blocks) {
        const std::vector<std::uint32_t> witnesses = witnessesOf(block);
        const PointId point = tagOf(witnesses.empty() ? block.instructions.end - 1 : witnesses.front()).point;
        targets.push_back(point ? keyOf(point) : 0);
    }
    return targets;
}

} // namespace pgolens
