#include "core/match/memory/Loading.h"

#include "core/match/CodeFacts.h"
#include "core/match/memory/Contexts.h"
#include "core/match/memory/Undrift.h"

namespace pgolens {
namespace {

std::vector<LoadedCopy> loadInto(const Unit& unit, const MemProfile& profile, const UndriftMap& undrift,
                                 const MatchOptions& options) {
    const bool isUndrifted = loaderFlag(unit, "memprof-salvage-stale-profile").value_or(false);
    std::vector<LoadedCopy> copies;
    if (!hasMemProfLoader(unit))
        return copies;
    for (const std::shared_ptr<const Definition>& definition : unit.functions.definitions()) {
        const FunctionHead& function = definition->summary();
        const auto record =
            std::ranges::lower_bound(profile.records, function.name.guid(), {}, &MemRecord::function);
        if (record == profile.records.end() || record->function != function.name.guid())
            continue;
        LoadedCopy copy = {{&unit, definition.get()}, &*record, isUndrifted};
        copy.plain = fitRecord(*record, copy.code, {}, options);
        copy.undrifted = undrift.empty() ? copy.plain : fitRecord(*record, copy.code, undrift, options);
        copies.push_back(std::move(copy));
    }
    return copies;
}

void noteTaken(Loading& loading, const LoadedCopy& copy, bool withUndrifting) {
    const auto note = [&](Taken& taken) {
        (withUndrifting ? taken.undrifted : taken.plain) = true;
        if (withUndrifting == copy.isUndrifted && !std::exchange(taken.asGiven, true))
            taken.by = copy.record->function;
    };
    for (const CallFit& fit : withUndrifting ? copy.undrifted : copy.plain) {
        for (const std::size_t entry : fit.allocations)
            note(loading.contexts[contextIdOf(copy.record->allocations[entry].stack)]);
        for (const std::size_t entry : fit.callSites)
            note(loading.callSites[contextIdOf(copy.record->callSites[entry].stack)]);
    }
}

} // namespace

bool hasMemProfLoader(const Unit& unit) {
    return unit.source.asIs || unit.source.optLevel != "0";
}

Loading loadEverywhere(const MemProfile& profile, const Program& program, const MatchOptions& options,
                       Job& job) {
    const Undrifter undrifter(profile);
    const std::vector<std::shared_ptr<const Unit>>& units = program.units();
    std::vector<std::vector<LoadedCopy>> copies(units.size());
    job.forEach(units.size(), [&](std::size_t index) {
        copies[index] = loadInto(*units[index], profile, undrifter.mapFor(*units[index]), options);
    });

    Loading loading;
    for (std::vector<LoadedCopy>& unitCopies : copies)
        for (LoadedCopy& copy : unitCopies) {
            noteTaken(loading, copy, false);
            noteTaken(loading, copy, true);
            LoadedCopy& best = loading.copies[copy.record->function];
            if (!best.code || best.fits().size() < copy.fits().size())
                best = std::move(copy);
        }
    return loading;
}

void adoptThresholds(MatchOptions& options, const Unit& unit) {
    const MatchOptions defaults;
    if (options.coldLifetime == defaults.coldLifetime)
        options.coldLifetime =
            loaderNumber(unit, "memprof-ave-lifetime-cold-threshold", defaults.coldLifetime);
    if (options.coldDensity == defaults.coldDensity)
        options.coldDensity =
            loaderNumber(unit, "memprof-lifetime-access-density-cold-threshold", defaults.coldDensity);
    if (!options.hotDensity && loaderFlag(unit, "memprof-use-hot-hints").value_or(false))
        options.hotDensity =
            loaderNumber(unit, "memprof-min-ave-lifetime-access-density-hot-threshold", 1000);
}

} // namespace pgolens
