#include "core/correspond/CodegenUnits.h"

#include "core/support/Demangle.h"
#include "core/support/RustNames.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/Hashing.h>

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

namespace pgolens {
namespace {

/// A function that more units have a copy of tells none of them from the others.
constexpr std::size_t mostCopies = 16;

/// One for each function's item, and one for that with its control flow. Both hold across builds and
/// manglings.
std::set<std::size_t> marksOf(const Unit& unit) {
    std::set<std::size_t> marks;
    if (!isCodegenUnit(unit))
        return marks;
    for (const Function& function : unit.functions)
        if (const llvm::StringRef symbol = splitKey(function.name.text()).symbol;
            symbol.size() <= longestMangledName && isRustSymbol(symbol)) {
            const llvm::hash_code item = llvm::hash_combine(unit.build.crate.name.hash(), rustItem(symbol));
            marks.insert({item, llvm::hash_combine(item, function.hash)});
        }
    return marks;
}

} // namespace

bool isCodegenUnit(const Unit& unit) {
    return llvm::StringRef(unit.compiler).contains("rustc version");
}

std::vector<std::pair<const Unit*, const Unit*>> pairCodegenUnits(const Program& baseline,
                                                                  const Program& program) {
    std::unordered_map<std::size_t, std::vector<std::size_t>> holders;
    for (const auto [index, unit] : llvm::enumerate(program.units()))
        for (const std::size_t mark : marksOf(*unit))
            holders[mark].push_back(index);

    using Pair = std::pair<std::size_t, std::size_t>;
    std::map<Pair, double> votes;
    for (const auto [index, unit] : llvm::enumerate(baseline.units()))
        for (const std::size_t mark : marksOf(*unit))
            if (const std::vector<std::size_t>& today = holders[mark]; today.size() <= mostCopies)
                for (const std::size_t holder : today)
                    votes[{index, holder}] += 1.0 / static_cast<double>(today.size());

    std::vector<std::pair<Pair, double>> ranked(votes.begin(), votes.end());
    std::ranges::stable_sort(ranked, std::greater(), &std::pair<Pair, double>::second);
    std::vector<std::pair<const Unit*, const Unit*>> pairs;
    llvm::DenseSet<const Unit*> trainedTaken;
    llvm::DenseSet<const Unit*> todayTaken;
    for (const auto& [indices, vote] : ranked) {
        const Unit* trained = baseline.units()[indices.first].get();
        const Unit* today = program.units()[indices.second].get();
        if (trainedTaken.contains(trained) || !todayTaken.insert(today).second)
            continue;
        trainedTaken.insert(trained);
        pairs.emplace_back(trained, today);
    }
    return pairs;
}

} // namespace pgolens
