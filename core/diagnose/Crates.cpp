#include "core/diagnose/Crates.h"

#include <llvm/ADT/StringExtras.h>

#include <map>

namespace pgolens {
namespace {

/// By name, and then by hash: a program may hold two versions of a crate, or a library and a binary of one
/// name.
using UnitsOfCrates = std::map<Name, std::map<Name, const Unit*>>;

UnitsOfCrates cratesOf(const Program* program) {
    UnitsOfCrates crates;
    if (program)
        for (const std::shared_ptr<const Unit>& unit : program->units())
            if (const Crate& crate = unit->build.crate; !crate.name.empty())
                crates[crate.name].try_emplace(crate.hash, unit.get());
    return crates;
}

/// Those that the other revision has under no such hash, by their version.
std::vector<const Unit*> changedAmong(const std::map<Name, const Unit*>& own,
                                      const std::map<Name, const Unit*>& other) {
    std::vector<const Unit*> units;
    for (const auto& [hash, unit] : own)
        if (!other.contains(hash))
            units.push_back(unit);
    std::ranges::stable_sort(
        units, {}, [](const Unit* unit) { return std::tie(unit->build.crate.version, unit->build.flags); });
    return units;
}

} // namespace

std::vector<std::pair<const Unit*, const Unit*>> cratesOfBoth(const CauseSearch& search) {
    std::vector<std::pair<const Unit*, const Unit*>> pairs;
    UnitsOfCrates today = cratesOf(search.match.program.get());
    for (const auto& [name, trained] : cratesOf(search.baseline)) {
        const std::map<Name, const Unit*>& current = today[name];
        for (const auto& [hash, unit] : trained)
            if (current.contains(hash))
                pairs.emplace_back(unit, current.at(hash));
        for (const auto [before, after] :
             llvm::zip(changedAmong(trained, current), changedAmong(current, trained)))
            pairs.emplace_back(before, after);
    }
    return pairs;
}

std::string changeOfFlags(const Unit& before, const Unit& after, llvm::ArrayRef<llvm::StringRef> prefixes) {
    const auto onlyIn = [prefixes](const Unit& own, const Unit& other, const char* when) {
        std::vector<llvm::StringRef> flags;
        for (const Name flag : own.build.flags)
            if (!other.build.hasFlag(flag.text()) && llvm::any_of(prefixes, [flag](llvm::StringRef prefix) {
                    return flag.text().starts_with(prefix);
                }))
                flags.push_back(flag.text());
        return flags.empty() ? std::string() : llvm::join(flags, " ") + when;
    };
    const std::string trained = onlyIn(before, after, " only in training");
    const std::string today = onlyIn(after, before, " only today");
    return trained + (trained.empty() || today.empty() ? "" : ", ") + today;
}

} // namespace pgolens
