#include "core/repair/instr/BranchMemory.h"

#include "core/support/Demangle.h"

#include <llvm/Support/xxhash.h>

namespace pgolens {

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

void BranchMemory::learn(const Function& trained, const FlowCounts& counts, const InstrRecord& record) {
    const auto note = [&](std::uint32_t instruction, std::uint64_t first, std::uint64_t all) {
        if (all == 0)
            return;
        for (const std::uint64_t key : keysOf(trained, instruction, true)) {
            for (const std::uint64_t refined :
                 {key, mixHash(key, trained.instructions[instruction].detail)}) {
                outcomes_[refined].first += static_cast<double>(first);
                outcomes_[refined].second += static_cast<double>(all);
            }
        }
    };
    for (const auto [block, count] : llvm::zip_equal(trained.blocks, counts.blocks))
        if (block.terminator == Terminator::Branch)
            note(block.instructions.end - 1, counts.edges[block.edges.begin], count);
    for (const auto [select, count] : llvm::zip_equal(trained.selects, counts.selects))
        note(select.instruction, count, counts.blocks[select.block.index()]);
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
        if (block.terminator != Terminator::Branch || (pairing && pairing->branches[index]))
            continue;
        if (const std::optional<double> share = recallOutcome(function, block.instructions.end - 1)) {
            double& first = evidence.shares[block.edges.begin];
            first = trust * *share + (1 - trust) * first;
            evidence.shares[block.edges.begin + 1] = 1 - first;
        }
    }
}

std::optional<double> BranchMemory::recallOutcome(const Function& function, std::uint32_t instruction) const {
    const auto [own, family] = keysOf(function, instruction, false);
    const std::uint32_t detail = function.instructions[instruction].detail;
    for (const std::uint64_t key : {mixHash(own, detail), mixHash(family, detail), own, family})
        if (const auto found = outcomes_.find(key); found != outcomes_.end())
            return std::min(1.0, found->second.first / found->second.second);
    return std::nullopt;
}

const ValueSite* BranchMemory::recallValues(const Function& function, const Site& site) const {
    const auto found = values_.find(
        mixHash(keysOf(function, site.instruction, false).front(), static_cast<std::uint64_t>(site.kind)));
    return found == values_.end() ? nullptr : &found->second;
}

} // namespace pgolens
