#include "core/diagnose/causes/Causes.h"

namespace pgolens {
namespace {

constexpr llvm::StringLiteral verdict = "The code lacks what this kind of profile needs to find its places.";

enum class MissingInfo : std::uint8_t { Probes, Lines, LinkageNames };

std::optional<MissingInfo> missingInfoOf(const Unit& unit, const Match& match) {
    if (match.program->stage() == Stage::Probes && unit.probeDescriptors.empty())
        return MissingInfo::Probes;
    if (llvm::all_of(unit.functions, [](const Function& function) { return function.scopes.empty(); }))
        return MissingInfo::Lines;
    const auto lacksName = [](const Function& function) {
        return function.name.text().starts_with("_Z") && !function.scopes.empty() &&
               !function.scopes.front().function.text().starts_with("_Z");
    };
    if (match.traits().weighsAllocations && llvm::any_of(unit.functions, lacksName))
        return MissingInfo::LinkageNames;
    return std::nullopt;
}

/// What is missing, and the flags that add it.
std::pair<llvm::StringRef, llvm::StringRef> explanationOf(MissingInfo what) {
    switch (what) {
    case MissingInfo::Probes:
        return {"pseudo probes, by which this profile finds its places", "-fpseudo-probe-for-profiling"};
    case MissingInfo::Lines:
        return {"line tables, by which this profile finds its places",
                "-gline-tables-only -fdebug-info-for-profiling"};
    case MissingInfo::LinkageNames:
        break;
    }
    return {"linkage names in its line tables, as with -gmlt alone, and MemProf knows frames by them",
            "-fdebug-info-for-profiling beside -gmlt, or with -g"};
}

} // namespace

void findNoDebugInfo(CauseSearch& search) {
    if (!search.match.traits().usesLocations || search.unexplained().empty())
        return;
    std::map<MissingInfo, std::vector<const Unit*>> groups;
    for (const std::shared_ptr<const Unit>& unit : search.match.program->units())
        if (const std::optional<MissingInfo> what =
                unit->functions.empty() ? std::nullopt : missingInfoOf(*unit, search.match))
            groups[*what].push_back(unit.get());
    for (const auto& [what, units] : groups) {
        const auto [missing, flags] = explanationOf(what);
        if (Functions functions = search.unexplainedIn(units); !functions.empty())
            search.explain({.id = "no-debug-info",
                            .message = llvm::formatv("The code of {0} has no {1}.", listOf(units), missing),
                            .remedy = llvm::formatv("Compile with {0}.", flags),
                            .functions = std::move(functions),
                            .verdict = verdict.str()});
    }
}

/// A program that was profiled without linkage names has its C++ functions under their bare names.
void findBareNames(CauseSearch& search) {
    if (!search.match.traits().usesLocations)
        return;
    const Functions orphans = search.unexplained([](const FunctionMatch& function) {
        return function.mismatch == Mismatch::NoFunction && function.absence == Absence::None &&
               !function.name.text().starts_with("_Z");
    });
    if (orphans.empty())
        return;
    llvm::DenseSet<Name> symbols;
    std::unordered_map<Guid, Name> byBareName;
    for (const FunctionRef& function : search.match.program->functions())
        for (const Scope& scope : function->scopes)
            if (scope.function.text().starts_with("_Z") && symbols.insert(scope.function).second) {
                const std::string name = foldedName(splitKey(scope.function.text()).symbol);
                byBareName.emplace(guidOf(name.substr(name.rfind(':') + 1)), scope.function);
            }
    Functions functions;
    llvm::copy_if(orphans, std::back_inserter(functions),
                  [&](FunctionId id) { return byBareName.contains(search.match[id].guid); });
    // A few C functions of a library may have namesakes among the methods.
    if (functions.empty() || search.lossOf(functions) < search.lossOf(orphans) / 4)
        return;
    search.explain(
        {.id = "no-debug-info",
         .message =
             llvm::formatv("Most likely the profiled program had no linkage names in its line tables, as "
                           "with -gmlt alone, so the profile knows inlined functions such as "
                           "{0} only by their bare names.",
                           foldedName(byBareName[search.match[functions.front()].guid].text())),
         .remedy =
             "Build the program with -gline-tables-only -fdebug-info-for-profiling, and profile it again.",
         .functions = std::move(functions)});
}

} // namespace pgolens
