#include "core/impact/AffectedUnits.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/Hashing.h>

namespace pgolens {
namespace {

/// Stands for all that the compiler learns about the function, with which of its counts are hot.
std::size_t digestOfCounts(const FunctionMatch& function, std::uint64_t hotFrom) {
    llvm::hash_code digest = llvm::hash_combine(function.state, function.weights.total());
    const auto add = [&](std::uint64_t place, std::uint64_t count) {
        digest = llvm::hash_combine(digest, place, count, count >= hotFrom);
    };
    add(0, function.entryCount);
    for (const auto* counts : {&function.blockCounts, &function.edgeCounts, &function.selectCounts})
        for (const std::uint64_t count : *counts)
            add(0, count);
    for (const LineMatch& line : function.lines)
        add(llvm::hash_combine(line.position.lineOffset, line.position.discriminator, line.state),
            line.count);
    for (const SiteMatch& site : function.sites)
        for (const Target& target : site.targets)
            add(target.value, target.count);
    return digest;
}

/// By the function's name in the code. A sum, since one name may have several records, in any order.
llvm::DenseMap<Name, std::size_t> digestsOf(const Match& match) {
    const std::uint64_t hotFrom = hotThreshold(*match.profile, match.kind);
    llvm::DenseMap<Name, std::size_t> digests;
    for (const std::shared_ptr<const FunctionMatch>& function : match.functions)
        digests[function->code ? function->code->name : function->name] += digestOfCounts(*function, hotFrom);
    return digests;
}

} // namespace

std::vector<const Unit*> affectedUnits(const Match& before, const Match& after) {
    const llvm::DenseMap<Name, std::size_t> earlier = digestsOf(before);
    const llvm::DenseMap<Name, std::size_t> later = digestsOf(after);
    const auto differs = [&](Name name) { return earlier.lookup(name) != later.lookup(name); };
    const auto isAffected = [&](const Function& function) {
        // Only samples describe a function where it is inlined.
        return differs(function.name) ||
               (before.traits().usesLocations &&
                llvm::any_of(function.scopes, [&](const Scope& scope) { return differs(scope.function); }));
    };
    std::vector<const Unit*> units;
    for (const std::shared_ptr<const Unit>& unit : before.program->units())
        if (llvm::any_of(unit->functions, isAffected))
            units.push_back(unit.get());
    return units;
}

} // namespace pgolens
