#include "core/correspond/Departures.h"

#include "core/correspond/CodegenUnits.h"
#include "core/support/Files.h"
#include "core/support/PathLikeness.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <algorithm>
#include <array>
#include <map>
#include <string>

namespace pgolens {
namespace {

namespace path = llvm::sys::path;

/// Where a unit's source file was when its facts were made; empty if that is not known.
std::string sourceFileOf(const Unit& unit) {
    if (unit.isFromCommand && !unit.isFromSnapshot)
        return unit.source.path;
    const bool isKnown = path::is_absolute(unit.name.text()) || path::is_absolute(unit.directory.text());
    return isKnown ? absolutePath(unit.name.text(), unit.directory.text()) : std::string();
}

std::string withoutParts(llvm::StringRef file, std::size_t parts) {
    for (; parts > 0; --parts)
        file = path::parent_path(file);
    return file.str();
}

/// Whether two units have an external function in common, or one has none. Files of one name may be
/// unrelated.
bool areRelated(const Unit& trained, const Unit& today) {
    llvm::DenseSet<Name> names;
    for (const FunctionHead& function : trained.functions.summaries())
        if (function.linkage == Linkage::External && function.name.text() != "main")
            names.insert(function.name);
    return names.empty() || llvm::any_of(today.functions.summaries(), [&](const FunctionHead& function) {
               return names.contains(function.name);
           });
}

} // namespace

Departures::Departures(const Program& baseline, const Program& program) {
    llvm::StringMap<std::array<std::vector<const Unit*>, 2>> byFileName;
    for (const auto [side, code] : llvm::enumerate(std::array{&baseline, &program}))
        for (const std::shared_ptr<const Unit>& unit : code->units())
            if (!isCodegenUnit(*unit))
                byFileName[path::filename(unit->name.text())][side].push_back(unit.get());
    for (const auto& group : byFileName)
        pairUnits(group.second[0], group.second[1]);
    findDeletedFiles(baseline);

    // rustc divides a crate anew in each build, so a crate that is given accounts for all its old units.
    llvm::DenseSet<Name> crates;
    for (const auto& [trained, today] : pairCodegenUnits(baseline, program)) {
        fates_[trained] = {today, true};
        crates.insert(today->build.crate.name);
    }
    for (const std::shared_ptr<const Unit>& unit : baseline.units())
        if (!unit->build.crate.name.empty() && crates.contains(unit->build.crate.name))
            fates_[unit.get()].isAccountedFor = true;
}

/// Of units with one file name. A source that two targets compile is given only if both copies are.
void Departures::pairUnits(llvm::ArrayRef<const Unit*> trained, llvm::ArrayRef<const Unit*> today) {
    std::multimap<Name, const Unit*> free;
    for (const Unit* unit : today)
        free.emplace(unit->name, unit);
    std::map<Name, bool> areAllGiven;
    std::vector<const Unit*> moved;
    for (const Unit* unit : trained) {
        const auto namesake = free.lower_bound(unit->name);
        const bool isGiven = namesake != free.end() && namesake->first == unit->name;
        areAllGiven.try_emplace(unit->name, true).first->second &= isGiven;
        if (isGiven)
            fates_[unit].successor = free.extract(namesake).mapped();
        else
            moved.push_back(unit);
    }
    for (const Unit* unit : trained)
        fates_[unit].isAccountedFor = areAllGiven[unit->name];

    // The rest may be at another path, as in another checkout.
    for (const Unit* unit : moved) {
        const auto best = std::ranges::max_element(
            free, {}, [&](const auto& each) { return sharedTail(each.first.text(), unit->name.text()); });
        if (best != free.end() && areRelated(*unit, *best->second))
            fates_[unit] = {free.extract(best).mapped(), true};
    }
}

void Departures::findDeletedFiles(const Program& baseline) {
    // The units that are in both revisions show where the trained tree is today.
    std::map<std::string, std::string> roots;
    for (const std::shared_ptr<const Unit>& unit : baseline.units()) {
        const Unit* successor = successorOf(*unit);
        const std::string before = sourceFileOf(*unit);
        if (!successor || successor->isFromSnapshot || !successor->isFromCommand || before.empty())
            continue;
        const std::string after = sourceFileOf(*successor);
        const std::size_t tail = sharedTail(before, after);
        roots.emplace(withoutParts(before, tail), withoutParts(after, tail));
    }
    for (const std::shared_ptr<const Unit>& unit : baseline.units()) {
        const std::string before = successorOf(*unit) ? std::string() : sourceFileOf(*unit);
        bool isUnderRoot = false;
        bool exists = false;
        for (const auto& [from, to] : roots)
            if (llvm::StringRef rest = before;
                !before.empty() && rest.consume_front(from) && rest.starts_with("/")) {
                isUnderRoot = true;
                exists |= llvm::sys::fs::exists(to + rest);
            }
        fates_[unit.get()].isAccountedFor |= isUnderRoot && !exists;
    }
}

bool Departures::areAllAccountedFor(llvm::ArrayRef<FunctionRef> definitions) const {
    return !definitions.empty() && llvm::all_of(definitions, [this](const FunctionRef& definition) {
        return fates_.lookup(definition.unit).isAccountedFor;
    });
}

} // namespace pgolens
