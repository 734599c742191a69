#include "core/correspond/TrainedPaths.h"

#include "core/profile/SampleNames.h"
#include "core/program/UniqueNames.h"
#include "core/support/Demangle.h"
#include "core/support/PathLikeness.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Path.h>

#include <algorithm>
#include <set>
#include <unordered_set>

namespace pgolens {
namespace {

using llvm::StringRef;

/// What a source file's path puts into the names of its local functions.
struct Naming {
    /// Before the symbol in an instrumentation profile; empty if that is not known.
    std::string file;
    /// ".__uniq.N" after it, in a build with unique names.
    std::string suffix;
    auto operator<=>(const Naming&) const = default;
};

StringRef uniqueSuffixIn(StringRef symbol) {
    return symbol.substr(symbol.find(".__uniq."));
}

StringRef withoutUniqueSuffix(StringRef symbol) {
    return symbol.drop_back(uniqueSuffixIn(symbol).size());
}

auto localsOf(const Unit& unit) {
    return llvm::make_filter_range(unit.functions.summaries(), [](const FunctionHead& function) {
        return function.linkage == Linkage::Local;
    });
}

Naming namingOf(const Unit& unit) {
    Naming naming = {{}, unit.pendingSuffix};
    for (const FunctionHead& function : localsOf(unit)) {
        if (StringRef key = function.key.text(); key.consume_back(function.name.text()) && !key.empty())
            naming.file = key.drop_back().str();
        if (hasUniqueSuffix(function.name.text()))
            naming.suffix = uniqueSuffixIn(function.name.text()).str();
    }
    return naming;
}

Name withSuffix(Name symbol, const Naming& naming) {
    return hasUniqueSuffix(symbol.text()) ? Name(withoutUniqueSuffix(symbol.text()).str() + naming.suffix)
                                          : symbol;
}

void addGuids(const SampleRecord& record, std::unordered_set<Guid>& guids) {
    guids.insert(record.function.guid);
    for (const SampleRecord& inlinee : record.inlinees)
        addGuids(inlinee, guids);
}

/// The local functions that a profile knows, and the namings that it suggests.
class ProfileNames {
public:
    ProfileNames(const Profile& profile, ProfileKind kind, const Program* today) {
        if (traitsOf(kind).countsBlocks)
            records_ = &recordsOf(profile, kind);
        for (std::size_t index = 0; records_ && index < records_->size(); ++index)
            if (const StringRef file = splitKey(records_->headline(index).key).file; !file.empty())
                addFile(file);
        if (!traitsOf(kind).isSampled)
            return;
        const std::vector<Name> names = namesIn(*profile.sample);
        uniqueNames_.emplace(names);
        for (const Name name : names)
            if (hasUniqueSuffix(name.text()))
                bySymbol_[withoutUniqueSuffix(name.text())].insert({{}, uniqueSuffixIn(name.text()).str()});
        for (const SampleRecord& record : profile.sample->records)
            addGuids(record, guids_);
        // A hash does not tell its path, and a profile may have only the hashes of its names.
        if (today)
            for (const std::shared_ptr<const Unit>& unit : today->units())
                addFile(unit->name.text());
    }

    std::set<Naming> candidatesFor(const Unit& unit) const {
        std::set<Naming> candidates = byFileName_.lookup(llvm::sys::path::filename(unit.name.text()));
        for (const FunctionHead& function : localsOf(unit))
            candidates.merge(bySymbol_.lookup(withoutUniqueSuffix(function.name.text())));
        return candidates;
    }

    /// How many of the unit's local functions the profile has under this naming.
    std::size_t countKnown(const Unit& unit, const Naming& naming) const {
        return llvm::count_if(localsOf(unit), [&](const FunctionHead& function) {
            const Name symbol = withSuffix(function.name, naming);
            if (records_)
                return !records_->find(naming.file + ';' + symbol.str()).empty() ||
                       !records_->find(naming.file + ':' + symbol.str()).empty();
            const Name name = unit.pendingSuffix.empty() ? symbol : uniqueNames_->of(symbol, naming.suffix);
            return guids_.contains(name.guid());
        });
    }

private:
    void addFile(StringRef file) {
        std::set<Naming>& namings = byFileName_[llvm::sys::path::filename(file)];
        if (llvm::none_of(namings, [file](const Naming& naming) { return naming.file == file; }))
            namings.insert({file.str(), uniqueSuffixOf(file)});
    }

    const InstrRecords* records_ = nullptr;
    std::optional<UniqueNames> uniqueNames_;
    std::unordered_set<Guid> guids_;
    llvm::StringMap<std::set<Naming>> byFileName_;
    llvm::StringMap<std::set<Naming>> bySymbol_;
};

Unit renamed(const Unit& original, const Naming& old, const Naming& naming) {
    llvm::DenseMap<Name, Name> newNames;
    for (const std::shared_ptr<const Definition>& function : original.functions.definitions()) {
        newNames[function->summary().name] = withSuffix(function->summary().name, naming);
        for (const Scope& scope : function->scopes())
            newNames[scope.function] = withSuffix(scope.function, naming);
    }
    for (const ProbeDescriptor& descriptor : original.probeDescriptors)
        newNames[descriptor.function] = withSuffix(descriptor.function, naming);
    Unit unit = withNewNames(original, newNames);
    if (!unit.pendingSuffix.empty())
        unit.pendingSuffix = naming.suffix;
    if (naming.file.empty())
        return unit;
    const auto move = [&](Name& key) {
        if (StringRef rest = key.text();
            !old.file.empty() && rest.consume_front(old.file) && rest.find_first_of(";:") == 0)
            key = withSuffix(Name(naming.file + rest.str()), naming);
    };
    unit.functions.edit([&move](Function& function) {
        move(function.key);
        move(function.olderKey);
    });
    llvm::for_each(unit.vtables, move);
    unit.name = Name(naming.file);
    return unit;
}

} // namespace

std::shared_ptr<const Program> atTrainedPaths(std::shared_ptr<const Program> baseline, const Profile& profile,
                                              ProfileKind kind, const Program* today) {
    if (!baseline || traitsOf(kind).weighsAllocations)
        return baseline;
    const ProfileNames names(profile, kind, today);
    std::vector<std::shared_ptr<const Unit>> units = baseline->units();
    std::vector<Naming> namings;
    // Another unit's path is not free to be taken.
    std::set<std::string> taken;
    for (const std::shared_ptr<const Unit>& unit : units) {
        namings.push_back(namingOf(*unit));
        taken.insert({namings.back().file, namings.back().suffix});
    }
    taken.erase("");
    for (std::size_t index = 0; index < units.size(); ++index) {
        const Unit& unit = *units[index];
        if (names.countKnown(unit, namings[index]) > 0)
            continue;
        std::pair<std::size_t, std::size_t> bestRank;
        std::optional<Naming> best;
        for (const Naming& naming : names.candidatesFor(unit)) {
            const std::size_t known = taken.contains(naming.file) || taken.contains(naming.suffix)
                                          ? 0
                                          : names.countKnown(unit, naming);
            if (const std::pair rank(sharedTail(naming.file, unit.name.text()), known);
                known > 0 && rank > bestRank) {
                bestRank = rank;
                best = naming;
            }
        }
        if (best)
            units[index] = std::make_shared<const Unit>(renamed(unit, namings[index], *best));
    }
    if (units == baseline->units())
        return baseline;
    return std::make_shared<const Program>(baseline->stage(), std::move(units), baseline->failedUnits(),
                                           baseline->profileDigests());
}

} // namespace pgolens
