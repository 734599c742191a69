#include "core/jobs/UnitWeights.h"

#include "core/support/Demangle.h"
#include "core/support/Files.h"

#include <llvm/Support/Path.h>

#include <algorithm>
#include <cstring>

namespace pgolens {
namespace {

/// These hold most of the weight of a usual profile, and each costs a search of every file.
constexpr std::size_t mostFunctions = 64;

/// How sure a file's text makes it that the file defines a function.
enum class Mention : std::uint8_t { None, ByName, WithClass, AsItsFile };

struct Sought {
    explicit Sought(const FunctionMatch& function)
        : key(splitKey(function.name.text())), weight(function.weights.total()) {
        const std::string folded = foldedName(function.name.text());
        const auto [outer, own] = llvm::StringRef(folded).rsplit("::");
        name = (own.empty() ? outer : own).split('<').first.str();
        if (!own.empty())
            withClass = outer.substr(outer.rfind(':') + 1).str() + "::" + name;
    }

    Mention mentionIn(const UnitSource& unit, llvm::StringRef text) const {
        const auto has = [text](llvm::StringRef word) {
            return !word.empty() && ::memmem(text.data(), text.size(), word.data(), word.size()) != nullptr;
        };
        if (unit.command.empty())
            return has(key.symbol) ? Mention::ByName : Mention::None;
        if (llvm::sys::path::filename(key.file) == llvm::sys::path::filename(unit.path))
            return Mention::AsItsFile;
        if (!has(name))
            return Mention::None;
        return has(withClass) ? Mention::WithClass : Mention::ByName;
    }

    KeyParts key;
    std::uint64_t weight;
    std::string name;
    std::string withClass;
};

std::vector<Sought> heaviestOf(const Match& profile) {
    std::vector<std::shared_ptr<const FunctionMatch>> heaviest(
        std::min(mostFunctions, profile.functions.size()));
    const auto weightOf = [](const std::shared_ptr<const FunctionMatch>& function) {
        return function->weights.total();
    };
    std::ranges::partial_sort_copy(profile.functions, heaviest, std::greater(), weightOf, weightOf);
    std::vector<Sought> sought;
    sought.reserve(heaviest.size());
    for (const std::shared_ptr<const FunctionMatch>& function : heaviest)
        sought.emplace_back(*function);
    return sought;
}

} // namespace

std::vector<std::uint64_t> guessUnitWeights(const Match& profile, llvm::ArrayRef<UnitSource> units,
                                            const Job& job) {
    const std::vector<Sought> sought = heaviestOf(profile);
    std::vector mentions(sought.size(), std::vector<Mention>(units.size()));
    job.forEach(units.size(), [&](std::size_t unit) {
        // A file that cannot be read fails when it is compiled.
        if (const auto text = llvm::expectedToOptional(readFileCopy(units[unit].path)))
            for (const auto [function, byUnit] : llvm::zip_equal(sought, mentions))
                byUnit[unit] = function.mentionIn(units[unit], (*text)->getBuffer());
    });
    std::vector<std::uint64_t> weights(units.size());
    for (const auto [function, byUnit] : llvm::zip_equal(sought, mentions)) {
        const Mention surest = units.empty() ? Mention::None : std::ranges::max(byUnit);
        if (surest == Mention::None)
            continue;
        const std::uint64_t share = function.weight / llvm::count(byUnit, surest);
        for (const auto [weight, mention] : llvm::zip_equal(weights, byUnit))
            if (mention == surest)
                weight = llvm::SaturatingAdd(weight, share);
    }
    return weights;
}

} // namespace pgolens
