#include "core/diagnose/PreInlining.h"

#include <llvm/ADT/DenseSet.h>

namespace pgolens {

std::vector<Portion> portionsOf(const Function& function) {
    std::vector<Portion> portions = {{function.name, 1}};
    if (function.scopes.empty()) {
        for (const Name callee : function.preInlined)
            portions.push_back({callee, 1});
        return portions;
    }
    portions.front().decisions = 0;
    llvm::DenseMap<Name, std::size_t> indices;
    llvm::DenseSet<std::uint64_t> calls;
    // By location. Callers come before their callees.
    std::vector<std::size_t> owners;
    for (const Location& location : function.locations) {
        if (!location.inlinedAt) {
            owners.push_back(0);
            continue;
        }
        const Name callee = function[location.scope].function;
        const auto [entry, isNew] = indices.try_emplace(callee, portions.size());
        if (isNew)
            portions.push_back({callee, 0, 0});
        owners.push_back(entry->second);
        if (calls.insert(location.inlinedAt.index()).second) {
            ++portions[entry->second].copies;
            ++portions[owners[location.inlinedAt.index()]].sites;
        }
    }

    const auto ownerOf = [&](std::uint32_t instruction) -> Portion& {
        const LocationId location = function.instructions[instruction].location;
        return portions[location ? owners[location.index()] : 0];
    };
    for (const Block& block : function.blocks)
        if (block.edges.size() > 1)
            *ownerOf(block.instructions.end - 1).decisions += block.edges.size() - 1;
    for (const Select& select : function.selects)
        ++*ownerOf(select.instruction).decisions;
    for (const Site& site : function.sites)
        ++ownerOf(site.instruction).sites;
    return portions;
}

std::size_t countOnlyInlinedRecords(const Match& match) {
    constexpr std::size_t fewest = 5;
    const std::size_t recorded = llvm::count_if(
        match.functions, [](const auto& function) { return function->absence == Absence::OnlyInlined; });
    if (recorded < fewest)
        return 0;
    llvm::DenseSet<Name> inlined;
    for (const FunctionRef& function : match.program->functions())
        for (const Portion& portion : portionsOf(*function))
            if (match.program->named(portion.function).empty())
                inlined.insert(portion.function);
    return recorded * 2 > inlined.size() ? recorded : 0;
}

} // namespace pgolens
