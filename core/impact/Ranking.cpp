#include "core/impact/BuildComparison.h"
#include "core/match/CodeFacts.h"

#include <set>

namespace pgolens {
namespace {

/// A symbol, with its unit unless the link makes one function of all that have this name.
using Identity = std::pair<const Unit*, Name>;

Identity identityOf(FunctionRef code) {
    return {code->linkage == Linkage::Local ? code.unit : nullptr, code->name};
}

/// For each function of the code, its heaviest entry in the match.
std::map<Identity, FunctionId> entriesOf(const Match& match) {
    std::map<Identity, FunctionId> entries;
    for (const auto& [index, function] : llvm::enumerate(match.functions))
        if (function->code)
            if (FunctionId& id = entries[identityOf(function->code)];
                !id || function->weights.total() > match[id].weights.total())
                id = FunctionId(index);
    return entries;
}

/// None for a function that the compiler makes after it has loaded the profile.
FunctionRef definitionOf(const FunctionImpact& function, const Program& program) {
    for (const FunctionRef code : program.named(function.name))
        if (code.unit == function.unit)
            return code;
    return {};
}

bool hasCode(const FunctionImpact& function) {
    return function.code.before.size != 0 || function.code.after.size != 0;
}

void addCopy(FunctionImpact& function, FunctionImpact copy) {
    llvm::append_range(function.optimizations, copy.optimizations);
    if (!hasCode(function) && hasCode(copy)) {
        copy.optimizations = std::move(function.optimizations);
        function = std::move(copy);
    }
}

/// Of those that several units have, the one that matters most stays.
void rankOptimizations(std::vector<ChangedOptimization>& changes) {
    std::ranges::stable_sort(changes, std::greater(), [](const ChangedOptimization& change) {
        return std::pair(change.elsewhere.empty(), change.count);
    });
    std::set<std::tuple<OptimizationKind, bool, std::uint32_t, std::uint32_t, Name, Name>> seen;
    std::erase_if(changes, [&seen](const ChangedOptimization& change) {
        const Position& place = change.position;
        return !seen.emplace(change.kind, change.isLost, place.line, place.column, place.file, change.callee)
                    .second;
    });
}

} // namespace

std::vector<FunctionImpact> rankFunctions(std::vector<FunctionImpact> functions, const Match& given,
                                          const Match& after) {
    std::map<Identity, FunctionId> givenEntries = entriesOf(given);
    std::map<Identity, Weights> weights;
    for (const std::shared_ptr<const FunctionMatch>& function : after.functions)
        if (function->code)
            weights[identityOf(function->code)] += function->weights;
    std::map<Identity, std::size_t> places;
    std::vector<FunctionImpact> ranked;
    for (FunctionImpact& function : functions) {
        const FunctionRef code = definitionOf(function, *given.program);
        const Identity identity = code ? identityOf(code) : Identity(function.unit, function.name);
        function.function = givenEntries[identity];
        function.position = code ? startOf(code) : Position();
        function.weight = weights[identity].total();
        if (const auto [place, isNew] = places.try_emplace(identity, ranked.size()); isNew)
            ranked.push_back(std::move(function));
        else
            addCopy(ranked[place->second], std::move(function));
    }
    for (FunctionImpact& function : ranked)
        rankOptimizations(function.optimizations);
    std::ranges::stable_sort(ranked, std::greater(), &FunctionImpact::weight);
    return ranked;
}

} // namespace pgolens
