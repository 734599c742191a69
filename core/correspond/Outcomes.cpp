#include "core/correspond/Outcomes.h"

#include <llvm/ADT/STLExtras.h>

#include <cassert>
#include <iterator>
#include <map>
#include <unordered_map>

namespace pgolens {
namespace {

using Origins = std::vector<std::optional<std::uint32_t>>;

bool isSameTarget(const Outcome& before, const Outcome& after) {
    return before.target != 0 && before.target == after.target;
}

Origins pairTwoWays(const BranchChoice& before, const BranchChoice& after) {
    // The lowest bit tells a comparison from its opposite, also where the operands have changed.
    bool isCrossed = ((before.instruction.detail ^ after.instruction.detail) & 1) != 0;
    if (before.instruction.test() != after.instruction.test()) {
        const auto agreement = [&](std::size_t first) {
            return int{isSameTarget(before.outcomes[first], after.outcomes[0])} +
                   int{isSameTarget(before.outcomes[1 - first], after.outcomes[1])};
        };
        if (agreement(0) != agreement(1))
            isCrossed = agreement(1) > agreement(0);
    }
    return isCrossed ? Origins{1, 0} : Origins{0, 1};
}

/// Pairs cases by their code first, since inserting one enumerator gives all later ones other values.
class CasePairer {
public:
    CasePairer(const BranchChoice& before, const BranchChoice& after)
        : before_(before.outcomes), after_(after.outcomes), origins_(after_.size()), isUsed_(before_.size()) {
        for (std::uint32_t old = 1; old < before_.size(); ++old)
            byValue_.emplace(before_[old].caseValue, old);
    }

    Origins pair() && {
        origins_.front() = 0;
        for (std::uint32_t slot = 1; slot < after_.size(); ++slot)
            if (const auto old = withValue(after_[slot].caseValue);
                old && isSameTarget(before_[*old], after_[slot]))
                join(*old, slot);
        pairByTarget();
        pairByShiftedValue();
        return std::move(origins_);
    }

private:
    std::optional<std::uint32_t> withValue(std::uint64_t value) const {
        const auto found = byValue_.find(value);
        return found == byValue_.end() || isUsed_[found->second] ? std::nullopt
                                                                 : std::optional(found->second);
    }

    void join(std::uint32_t old, std::uint32_t slot) {
        origins_[slot] = old;
        isUsed_[old] = true;
        shifts_[after_[slot].caseValue] = after_[slot].caseValue - before_[old].caseValue;
    }

    void pairByTarget() {
        std::unordered_map<std::uint64_t, std::vector<std::uint32_t>> byTarget;
        for (auto old = static_cast<std::uint32_t>(before_.size() - 1); old > 0; --old)
            if (!isUsed_[old] && before_[old].target != 0)
                byTarget[before_[old].target].push_back(old);
        for (std::uint32_t slot = 1; slot < after_.size(); ++slot)
            if (std::vector<std::uint32_t>& free = byTarget[after_[slot].target];
                !origins_[slot] && !free.empty()) {
                join(free.back(), slot);
                free.pop_back();
            }
    }

    /// A case whose code was rewritten has moved as far as the paired case below it.
    void pairByShiftedValue() {
        for (std::uint32_t slot = 1; slot < after_.size(); ++slot) {
            const auto above = shifts_.upper_bound(after_[slot].caseValue);
            const std::uint64_t shift = above == shifts_.begin() ? 0 : std::prev(above)->second;
            if (const auto old = withValue(after_[slot].caseValue - shift); old && !origins_[slot])
                join(*old, slot);
        }
    }

    llvm::ArrayRef<Outcome> before_;
    llvm::ArrayRef<Outcome> after_;
    Origins origins_;
    std::vector<bool> isUsed_;
    std::unordered_map<std::uint64_t, std::uint32_t> byValue_;
    /// By today's value: how far it is from the trained one.
    std::map<std::uint64_t, std::uint64_t> shifts_;
};

} // namespace

BranchChoice choiceOf(const Function& function, const Block& block, llvm::ArrayRef<std::uint64_t> targets) {
    BranchChoice choice = {function.instructionsOf(block).back(), block.terminator == Terminator::Switch};
    for (const Edge& edge : function.edgesOf(block))
        choice.outcomes.push_back({edge.to ? targets[edge.to.index()] : 0, edge.caseValue});
    return choice;
}

BranchChoice choiceOf(const Function& function, const Select& select) {
    return {function.instructions[select.instruction], false, {{}, {}}};
}

std::vector<std::optional<std::uint32_t>> pairOutcomes(const BranchChoice& before,
                                                       const BranchChoice& after) {
    assert(before.isSwitch == after.isSwitch && "a switch has no outcome in common with a branch");
    if (after.isSwitch)
        return CasePairer(before, after).pair();
    // A damaged snapshot may give a branch any number of edges.
    return before.outcomes.size() == 2 && after.outcomes.size() == 2 ? pairTwoWays(before, after)
                                                                     : Origins(after.outcomes.size());
}

std::vector<std::uint32_t> casesNowInDefault(const BranchChoice& before,
                                             llvm::ArrayRef<std::optional<std::uint32_t>> origins) {
    std::vector<bool> isPaired(before.outcomes.size());
    for (const std::optional<std::uint32_t> origin : origins)
        if (origin)
            isPaired[*origin] = true;
    std::vector<std::uint32_t> cases;
    for (std::uint32_t old = 1; before.isSwitch && old < before.outcomes.size(); ++old)
        if (!isPaired[old] && before.outcomes[old].target != 0)
            cases.push_back(old);
    return cases;
}

} // namespace pgolens
