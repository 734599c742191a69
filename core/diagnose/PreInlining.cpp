#include "core/diagnose/PreInlining.h"

#include <llvm/ADT/DenseSet.h>

namespace pgolens {

std::vector<InlinedPart> inlinedPartsOf(const Function& function) {
    std::vector<InlinedPart> parts = {{function.name, 1}};
    if (function.scopes.empty()) {
        for (const Name callee : function.preInlined)
            parts.push_back({callee, 1});
        return parts;
    }
    parts.front().decisions = 0;
    llvm::DenseMap<Name, std::size_t> indices;
    llvm::DenseSet<std::uint64_t> calls;
    // For each location, the index of its source function. Callers come before their callees.
    std::vector<std::size_t> owners;
    for (const Location& location : function.locations) {
        if (!location.inlinedAt) {
            owners.push_back(0);
            continue;
        }
        const Name callee = function[location.scope].function;
        const auto [entry, isNew] = indices.try_emplace(callee, parts.size());
        if (isNew)
            parts.push_back({callee, 0, 0});
        owners.push_back(entry->second);
        if (calls.insert(location.inlinedAt.index()).second) {
            ++parts[entry->second].copies;
            ++parts[owners[location.inlinedAt.index()]].sites;
        }
    }

    const auto ownerOf = [&](std::uint32_t instruction) -> InlinedPart& {
        const LocationId location = function.instructions[instruction].location;
        return parts[location ? owners[location.index()] : 0];
    };
    for (const Block& block : function.blocks)
        if (block.edges.size() > 1)
            *ownerOf(block.instructions.end - 1).decisions += block.edges.size() - 1;
    for (const Select& select : function.selects)
        ++*ownerOf(select.instruction).decisions;
    for (const Site& site : function.sites)
        ++ownerOf(site.instruction).sites;
    return parts;
}

bool fitsWithBranches(const FunctionMatch& function) {
    return function.state == State::Matched && function.weights.total() > 0 &&
           function.blockCounts.size() > 1;
}

std::size_t countOnlyInlinedRecords(const Match& match) {
    // An edit can shrink a few functions so far that they are inlined.
    constexpr std::size_t tooManyForAnEdit = 5;
    const std::size_t recorded = llvm::count_if(
        match.functions, [](const auto& function) { return function->absence == Absence::OnlyInlined; });
    const auto fits = [](const auto& function) { return fitsWithBranches(*function); };
    if (recorded == 0 || (recorded < tooManyForAnEdit && llvm::any_of(match.functions, fits)))
        return 0;
    llvm::DenseSet<Name> inlined;
    for (const FunctionRef& function : match.program->distinct()) {
        for (const InlinedPart& part : inlinedPartsOf(*function.definition->borrow()))
            if (match.program->named(part.function).empty())
                inlined.insert(part.function);
        if (inlined.size() >= recorded * 2)
            return 0;
    }
    return recorded;
}

} // namespace pgolens
