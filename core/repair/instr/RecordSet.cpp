#include "core/repair/instr/RecordSet.h"

#include "core/correspond/Alignment.h"
#include "core/profile/InstrSum.h"
#include "core/support/Demangle.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SmallVectorExtras.h>

#include <set>

namespace pgolens {
namespace {

/// Adds up equal values, and puts the heaviest first.
void tidy(ValueSite& site) {
    llvm::SmallMapVector<std::uint64_t, std::uint64_t, 8> counts;
    for (const ValueCount& value : site)
        counts[value.value] = llvm::SaturatingAdd(counts[value.value], value.count);
    site.clear();
    for (const auto& [value, count] : counts)
        site.push_back({value, count});
    std::ranges::stable_sort(site, std::greater(), &ValueCount::count);
}

/// The class's name without its namespace and template arguments.
std::uint64_t classKey(Name vtable) {
    const std::string name = foldedName(splitKey(vtable.text()).symbol);
    return Name(llvm::StringRef(name).substr(name.find_last_of(": ") + 1)).hash();
}

} // namespace

void addRenamedVTables(const InstrProfile& profile, const Program& program, TargetNames& names) {
    if (profile.vtableNames.empty())
        return;
    std::set<Name> appeared;
    for (const std::shared_ptr<const Unit>& unit : program.units())
        appeared.insert(unit->vtables.begin(), unit->vtables.end());
    std::vector<Name> before;
    for (const Name vtable : profile.vtableNames)
        if (appeared.erase(vtable) == 0)
            before.push_back(vtable);
    const std::vector<Name> after(appeared.begin(), appeared.end());
    for (const auto& [old, today] :
         pairUniqueKeys(llvm::map_to_vector(before, classKey), llvm::map_to_vector(after, classKey)))
        names.emplace(before[old].guid(), after[today]);
}

void renameTargets(InstrRecord& record, const TargetNames& names) {
    for (const ValueKind kind : {ValueKind::IndirectCall, ValueKind::VTable})
        for (ValueSite& site : record.valueSites[static_cast<std::size_t>(kind)]) {
            bool isChanged = false;
            for (ValueCount& target : site)
                if (const auto found = names.find(target.value); found != names.end()) {
                    target.value = found->second.guid();
                    isChanged = true;
                }
            if (isChanged)
                tidy(site);
        }
}

InstrProfile withRepairedRecords(InstrProfile profile, ProfileKind kind, std::vector<InstrRecord> made,
                                 std::vector<InstrRecord> passed, const TargetNames& names) {
    std::vector<InstrRecord> distinct;
    llvm::DenseMap<std::pair<Name, std::uint64_t>, std::size_t> indices;
    for (std::vector<InstrRecord>* records : {&made, &passed})
        for (InstrRecord& record : *records) {
            renameTargets(record, names);
            const auto [entry, isNew] = indices.try_emplace({record.key, record.hash}, distinct.size());
            if (isNew)
                distinct.push_back(std::move(record));
            else if (records == &made)
                addRecord(distinct[entry->second], std::move(record));
        }
    profile = withRecords(std::move(profile), kind, makeInstrRecords(std::move(distinct)));
    for (Name& vtable : profile.vtableNames)
        if (const auto found = names.find(vtable.guid()); found != names.end())
            vtable = found->second;
    for (const auto& [guid, name] : names)
        profile.knownNames.push_back(name);
    llvm::sort(profile.knownNames);
    for (TemporalTrace& trace : profile.temporalTraces)
        for (Guid& function : trace.functions)
            if (const auto found = names.find(function); found != names.end())
                function = found->second.guid();
    return profile;
}

} // namespace pgolens
