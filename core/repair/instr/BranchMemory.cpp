#include "core/repair/instr/BranchMemory.h"

#include "core/support/Demangle.h"

#include <llvm/Support/xxhash.h>

#include <numeric>

namespace pgolens {
namespace {

/// Names the outcome of a branch's or switch's edge, whatever other cases there are.
std::uint64_t outcomeOf(const Block& block, std::size_t slot, const Edge& edge) {
    return slot == 0 || block.terminator != Terminator::Switch ? slot : mixHash(edge.caseValue, 1);
}

/// What a decision is known by wherever it stands. A switch keeps its cases when its operand is computed
/// otherwise.
std::uint32_t conditionOf(const Function& function, std::uint32_t instruction) {
    const auto block = std::ranges::upper_bound(function.blocks, instruction, {},
                                                [](const Block& each) { return each.instructions.end; });
    if (block->terminator != Terminator::Switch || block->instructions.end != instruction + 1 ||
        block->edges.size() < 4)
        return function.instructions[instruction].detail;
    std::uint64_t cases = 0;
    for (const Edge& edge : function.edgesOf(*block).drop_front())
        cases += mixHash(edge.caseValue, 1);
    return static_cast<std::uint32_t>(cases);
}

double totalOf(const BranchMemory::Outcomes& outcomes) {
    const auto counts = llvm::make_second_range(outcomes);
    return std::accumulate(counts.begin(), counts.end(), 0.0);
}

} // namespace

std::optional<ValueKind> valueKindOf(SiteKind kind) {
    constexpr std::array<std::optional<ValueKind>, 4> kinds = {std::nullopt, ValueKind::IndirectCall,
                                                               ValueKind::MemOpSize, ValueKind::VTable};
    return kinds[static_cast<std::size_t>(kind)];
}

std::vector<const ValueSite*> valuesBySite(const Function& function, const InstrRecord& record) {
    std::vector<const ValueSite*> values(function.sites.size());
    std::array<std::size_t, valueKindCount> next = {};
    for (const auto [index, site] : llvm::enumerate(function.sites)) {
        const std::optional<ValueKind> kind = valueKindOf(site.kind);
        if (!kind)
            continue;
        const std::vector<ValueSite>& recorded = record.valueSites[static_cast<std::size_t>(*kind)];
        if (const std::size_t number = next[static_cast<std::size_t>(*kind)]++; number < recorded.size())
            values[index] = &recorded[number];
    }
    return values;
}

BranchMemory::Keys BranchMemory::keysOf(const Function& function, std::uint32_t index, bool isOld) const {
    const Instruction& instruction = function.instructions[index];
    const Name owner = sourceName(
        instruction.location ? function[function[instruction.location].scope].function : function.name);
    const std::uint32_t column = instruction.location ? function[instruction.location].column : 0;
    const std::scoped_lock lock(familiesMutex_);
    const auto [family, isNew] = families_.try_emplace(owner);
    if (isNew)
        family->second = llvm::xxh3_64bits(foldedName(owner.text()));
    // An inlined copy has other operands than its original, but it keeps its column.
    const std::uint64_t part = mixHash(instruction.shape, column == 0 ? instruction.detail : column);
    return {mixHash(part, isOld ? renames_.current(owner.guid()) : owner.guid()),
            mixHash(part, family->second)};
}

void BranchMemory::prepareFor(const Function& function) {
    const auto want = [&](std::uint32_t instruction) {
        wanted_.insert_range(keysOf(function, instruction, false));
        wanted_.insert(conditionOf(function, instruction));
    };
    for (const Block& block : function.blocks)
        if (decides(block))
            want(block.instructions.end - 1);
    for (const Select& select : function.selects)
        want(select.instruction);
}

void BranchMemory::learnDecision(const Function& trained, std::uint32_t instruction,
                                 const Outcomes& outcomes) {
    const Keys keys = keysOf(trained, instruction, true);
    const std::uint32_t condition = conditionOf(trained, instruction);
    const std::uint64_t home = mixHash(keys.back(), condition);
    const auto known = wanted_.contains(condition) ? homes_.try_emplace(condition, home).first : homes_.end();
    const bool isAtHome = known != homes_.end() && known->second == home;
    if (known != homes_.end() && !isAtHome)
        known->second = 0;
    for (const std::uint64_t key : keys)
        if (isAtHome || wanted_.contains(key))
            for (const std::uint64_t refined : {key, mixHash(key, condition)})
                for (const auto& [outcome, count] : outcomes)
                    outcomes_[refined][outcome] += count;
}

void BranchMemory::learn(const Function& trained, const FlowCounts& counts, const InstrRecord& record) {
    for (const auto [block, count] : llvm::zip_equal(trained.blocks, counts.blocks)) {
        if (!decides(block) || count == 0)
            continue;
        Outcomes outcomes;
        for (const auto [slot, edge] : llvm::enumerate(trained.edgesOf(block)))
            outcomes[outcomeOf(block, slot, edge)] =
                static_cast<double>(counts.edges[block.edges.begin + slot]);
        learnDecision(trained, block.instructions.end - 1, outcomes);
    }
    for (const auto [select, count] : llvm::zip_equal(trained.selects, counts.selects))
        if (const std::uint64_t all = counts.blocks[select.block.index()]) {
            Outcomes outcomes;
            outcomes[0] = static_cast<double>(count);
            outcomes[1] = static_cast<double>(all - std::min(all, count));
            learnDecision(trained, select.instruction, outcomes);
        }
    const std::vector<const ValueSite*> recorded = valuesBySite(trained, record);
    for (const auto [site, values] : llvm::zip_equal(trained.sites, recorded)) {
        if (!values || values->empty())
            continue;
        ValueSite& kept = values_[mixHash(keysOf(trained, site.instruction, true).front(),
                                          static_cast<std::uint64_t>(site.kind))];
        if (kept.empty() || kept.front().count < values->front().count)
            kept = *values;
    }
}

void BranchMemory::recallBranches(const Function& function, const CodePairing* pairing,
                                  FlowEvidence& evidence) const {
    // Another copy of a branch may go another way, so the static estimate keeps a say.
    constexpr double trust = 0.95;
    for (const auto [index, block] : llvm::enumerate(function.blocks)) {
        if (!decides(block) || (pairing && pairing->branches[index]))
            continue;
        const llvm::MutableArrayRef<double> shares =
            llvm::MutableArrayRef(evidence.shares).slice(block.edges.begin, block.edges.size());
        if (const Outcomes* outcomes = recall(function, block.instructions.end - 1)) {
            const double all = totalOf(*outcomes);
            for (const auto [slot, edge, share] : llvm::enumerate(function.edgesOf(block), shares))
                if (const auto found = outcomes->find(outcomeOf(block, slot, edge));
                    found != outcomes->end() && all > 0)
                    share = trust * found->second / all + (1 - trust) * share;
        } else {
            avoidIdleCalls(function, block, pairing, evidence);
        }
        const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
        for (double& share : shares)
            share /= total > 0 ? total : 1;
    }
}

/// New code that calls what never ran, such as a handler of errors, is likely to be as rare.
void BranchMemory::avoidIdleCalls(const Function& function, const Block& block, const CodePairing* pairing,
                                  FlowEvidence& evidence) const {
    constexpr double rarity = 0.01;
    const auto callsIdleFunction = [this](const Site& site) { return idle_.contains(site.callee); };
    for (const auto [slot, edge] : llvm::enumerate(function.edgesOf(block)))
        if ((!pairing || !pairing->blocks[edge.to.index()].id) &&
            llvm::any_of(function.sitesOf(function[edge.to]), callsIdleFunction))
            evidence.shares[block.edges.begin + slot] *= rarity;
}

const BranchMemory::Outcomes* BranchMemory::recall(const Function& function,
                                                   std::uint32_t instruction) const {
    const auto [own, family] = keysOf(function, instruction, false);
    const std::uint32_t condition = conditionOf(function, instruction);
    // Last, the same condition anywhere: an edit may have moved it to another function.
    const auto home = homes_.find(condition);
    for (const std::uint64_t key : {mixHash(own, condition), mixHash(family, condition), own, family,
                                    home == homes_.end() ? 0 : home->second})
        if (const auto found = outcomes_.find(key); found != outcomes_.end())
            return &found->second;
    return nullptr;
}

std::optional<double> BranchMemory::recallSelect(const Function& function, const Select& select) const {
    const Outcomes* outcomes = recall(function, select.instruction);
    if (!outcomes || totalOf(*outcomes) <= 0)
        return std::nullopt;
    return outcomes->lookup(0) / totalOf(*outcomes);
}

const ValueSite* BranchMemory::recallValues(const Function& function, const Site& site) const {
    const auto found = values_.find(
        mixHash(keysOf(function, site.instruction, false).front(), static_cast<std::uint64_t>(site.kind)));
    return found == values_.end() ? nullptr : &found->second;
}

} // namespace pgolens
