#include "core/correspond/BranchPairing.h"

#include "core/correspond/Confidence.h"
#include "core/correspond/OriginTable.h"
#include "core/correspond/Outcomes.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace pgolens {
namespace {

class BranchPairer {
public:
    BranchPairer(const FingerprintedCode& before, const FingerprintedCode& after, CodePairing& pairing)
        : before_(before), after_(after), pairing_(pairing),
          branches_(before.blocks.size(), after.blocks.size()), oldTargets_(before.blocks.size()),
          newTargets_(after.blocks.size()) {
        for (const auto [origin, target] : llvm::zip_equal(pairing.blocks, newTargets_))
            if (origin.id)
                target = oldTargets_[origin.id.index()] = origin.id.index() + 1;
    }

    void pair() && {
        forEachPairedBlock([&](BlockId old, BlockId today, const Origin<BlockId>& origin) {
            if (origin.reason == Reason::Pinned)
                branches_.pair(old.index(), today.index(), 1, Reason::Pinned);
        });
        for (const auto& [old, today] : pairUniqueKeys(statementsOf(before_), statementsOf(after_)))
            pairBySource(BlockId(old), BlockId(today));
        // All branches of a macro have one place in the source.
        forEachPairedBlock(
            [&](BlockId old, BlockId today, const Origin<BlockId>&) { pairBySource(old, today); });
        for (const auto& [old, today] : pairUniqueKeys(conditionsOf(before_), conditionsOf(after_)))
            if (canPair(BlockId(old), BlockId(today)))
                branches_.pair(old, today, confidence::sameCondition, Reason::SameCondition);
        forEachPairedBlock([&](BlockId old, BlockId today, const Origin<BlockId>& origin) {
            if (canPair(old, today) &&
                (hasSameCondition(old, today) || after_.function[today].terminator == Terminator::Switch))
                branches_.pair(old.index(), today.index(), origin.confidence, Reason::SameBlock);
        });
        pairing_.branches = std::move(branches_.origins);
        pairing_.outcomes.resize(after_.function.edges.size());
        for (const auto [block, origin] : llvm::zip_equal(after_.function.blocks, pairing_.branches))
            if (origin.id)
                pairEdges(before_.function[origin.id], block);
    }

private:
    static std::vector<std::uint64_t> statementsOf(const FingerprintedCode& code) {
        std::vector<std::uint64_t> keys;
        for (const auto [index, block] : llvm::enumerate(code.function.blocks)) {
            const SourceTag tag = code.tagOfTerminator(BlockId(index));
            keys.push_back(decides(block) && tag.isUntouched ? tag.context : 0);
        }
        return keys;
    }

    static std::vector<std::uint64_t> conditionsOf(const FingerprintedCode& code) {
        std::vector<std::uint64_t> keys;
        for (const BlockFingerprint& block : code.blocks)
            keys.push_back(block.condition);
        return keys;
    }

    template <typename Visit>
    void forEachPairedBlock(Visit visit) const {
        for (const auto [index, block, origin] : llvm::enumerate(after_.function.blocks, pairing_.blocks))
            if (origin.id && block.edges.size() > 1 &&
                before_.function[origin.id].terminator == block.terminator)
                visit(origin.id, BlockId(index), origin);
    }

    bool canPair(BlockId old, BlockId today) const {
        return before_.function[old].terminator == after_.function[today].terminator &&
               !contradicts(before_.tagOfTerminator(old), after_.tagOfTerminator(today));
    }

    bool hasSameCondition(BlockId old, BlockId today) const {
        return before_.blocks[old.index()].condition == after_.blocks[today.index()].condition;
    }

    /// The compiler folds `a && b` into one branch where it can, which then has the place of `a` but decides
    /// more. It leads to code that the branch on `a` alone did not lead to.
    bool leadsToTheSameCode(BlockId old, BlockId today) const {
        const llvm::ArrayRef<Edge> oldEdges = before_.function.edgesOf(before_.function[old]);
        const llvm::ArrayRef<Edge> newEdges = after_.function.edgesOf(after_.function[today]);
        const auto isAmong = [](llvm::ArrayRef<Edge> edges, llvm::ArrayRef<std::uint64_t> targets,
                                std::uint64_t target) {
            return target == 0 ||
                   llvm::any_of(edges, [&](const Edge& edge) { return targets[edge.to.index()] == target; });
        };
        return llvm::all_of(newEdges,
                            [&](const Edge& edge) {
                                return isAmong(oldEdges, oldTargets_, newTargets_[edge.to.index()]);
                            }) ||
               llvm::all_of(oldEdges, [&](const Edge& edge) {
                   return oldTargets_[edge.to.index()] != 0 &&
                          isAmong(newEdges, newTargets_, oldTargets_[edge.to.index()]);
               });
    }

    void pairBySource(BlockId old, BlockId today) {
        if (!after_.tagOfTerminator(today).isUntouched || !canPair(old, today))
            return;
        if (after_.function[today].terminator != Terminator::Branch || hasSameCondition(old, today) ||
            (isAsCompound(old, today) && leadsToTheSameCode(old, today)))
            branches_.pair(old.index(), today.index(), confidence::sameSource, Reason::SameSource);
    }

    /// Whether the instructions that compute the two conditions are at one place, as far as that is known.
    bool isAsCompound(BlockId old, BlockId today) const {
        const Span before = before_.function[old].instructions;
        const Span after = after_.function[today].instructions;
        return before.size() < 2 || after.size() < 2 || !before_.tagOf(before.end - 2).isUntouched ||
               !contradicts(before_.tagOf(before.end - 2), after_.tagOf(after.end - 2));
    }

    void pairEdges(const Block& oldBlock, const Block& block) {
        if (!decides(block)) {
            for (std::uint32_t slot = 0; slot < std::min(oldBlock.edges.size(), block.edges.size()); ++slot)
                pairing_.outcomes[block.edges.begin + slot] = EdgeId(oldBlock.edges.begin + slot);
            if (block.terminator == Terminator::IndirectBranch)
                pairEdgesByTarget(oldBlock, block);
            return;
        }
        const BranchChoice old = choiceOf(before_.function, oldBlock, oldTargets_);
        const auto origins = pairOutcomes(old, choiceOf(after_.function, block, newTargets_));
        if (after_.function[after_.function.edgesOf(block).front().to].terminator != Terminator::Unreachable)
            for (const std::uint32_t slot : casesNowInDefault(old, origins))
                pairing_.absorbedCases.emplace(EdgeId(block.edges.begin),
                                               EdgeId(oldBlock.edges.begin + slot));
        for (const auto [slot, origin] : llvm::enumerate(origins))
            if (origin)
                pairing_.outcomes[block.edges.begin + slot] = EdgeId(oldBlock.edges.begin + *origin);
    }

    /// The labels of a computed goto have no values, and a new one shifts all that follow it.
    void pairEdgesByTarget(const Block& oldBlock, const Block& block) {
        const auto keysOf = [](const Function& function, const Block& from,
                               llvm::ArrayRef<std::uint64_t> targets) {
            std::vector<std::uint64_t> keys;
            for (const Edge& edge : function.edgesOf(from))
                keys.push_back(targets[edge.to.index()]);
            return keys;
        };
        std::fill_n(pairing_.outcomes.begin() + block.edges.begin, block.edges.size(), EdgeId());
        for (const auto& [old, today] : pairUniqueKeys(keysOf(before_.function, oldBlock, oldTargets_),
                                                       keysOf(after_.function, block, newTargets_)))
            pairing_.outcomes[block.edges.begin + today] = EdgeId(oldBlock.edges.begin + old);
    }

    const FingerprintedCode& before_;
    const FingerprintedCode& after_;
    CodePairing& pairing_;
    OriginTable<BlockId> branches_;
    /// `Outcome::target` by `BlockId`.
    std::vector<std::uint64_t> oldTargets_;
    std::vector<std::uint64_t> newTargets_;
};

template <typename Key>
std::vector<std::uint64_t> keysOfSelects(const FingerprintedCode& code, Key key) {
    std::vector<std::uint64_t> keys;
    for (const Select& select : code.function.selects)
        keys.push_back(key(code.tagOf(select.instruction), code.function.instructions[select.instruction]));
    return keys;
}

} // namespace

void pairBranches(const FingerprintedCode& before, const FingerprintedCode& after, CodePairing& pairing) {
    BranchPairer(before, after, pairing).pair();
}

void pairSelects(const FingerprintedCode& before, const FingerprintedCode& after, CodePairing& pairing) {
    const std::vector<Select>& oldSelects = before.function.selects;
    OriginTable<SelectId> selects(oldSelects.size(), after.function.selects.size());
    const auto pair = [&](std::size_t old, std::size_t today, float confidence, Reason reason) {
        if (!contradicts(before.tagOf(oldSelects[old].instruction),
                         after.tagOf(after.function.selects[today].instruction)))
            selects.pair(old, today, confidence, reason);
    };
    const auto statement = [](const SourceTag& tag, const Instruction&) {
        return tag.isUntouched ? tag.context : 0;
    };
    for (const auto& [old, today] :
         pairUniqueKeys(keysOfSelects(before, statement), keysOfSelects(after, statement)))
        pair(old, today, confidence::sameSource, Reason::SameSource);

    const auto condition = [](const SourceTag&, const Instruction& select) { return select.test(); };
    const std::vector<std::uint64_t> oldKeys = keysOfSelects(before, condition);
    const std::vector<std::uint64_t> newKeys = keysOfSelects(after, condition);
    for (const auto& [old, today] : pairUniqueKeys(oldKeys, newKeys))
        pair(old, today, confidence::sameCondition, Reason::SameCondition);
    for (const bool needsSameCondition : {true, false})
        for (const auto [today, select] : llvm::enumerate(after.function.selects))
            for (const Select& old : std::ranges::equal_range(
                     oldSelects, pairing.blocks[select.block.index()].id, {}, &Select::block)) {
                const std::size_t index = &old - oldSelects.data();
                if (selects.origins[today].id)
                    break;
                if (!needsSameCondition || oldKeys[index] == newKeys[today])
                    pair(index, today,
                         needsSameCondition ? confidence::sameCondition : confidence::orderAlone,
                         needsSameCondition ? Reason::SameCondition : Reason::SameOrder);
            }
    pairing.selects = std::move(selects.origins);
}

} // namespace pgolens
