#include "core/diagnose/causes/Causes.h"

namespace pgolens {
namespace {

constexpr llvm::StringLiteral verdict = "The code lacks what this kind of profile needs to find its places.";

enum class Lack : std::uint8_t { Probes, Lines, LinkageNames };

std::optional<Lack> lackOf(const Unit& unit, const Match& match) {
    if (match.program->stage() == Stage::Probes && unit.probeDescriptors.empty())
        return Lack::Probes;
    if (llvm::all_of(unit.functions, [](const Function& function) { return function.scopes.empty(); }))
        return Lack::Lines;
    const auto lacksName = [](const Function& function) {
        return function.name.text().starts_with("_Z") && !function.scopes.empty() &&
               !function.scopes.front().function.text().starts_with("_Z");
    };
    if (match.traits().weighsAllocations && llvm::any_of(unit.functions, lacksName))
        return Lack::LinkageNames;
    return std::nullopt;
}

/// What is missing, and the flags that add it.
std::pair<llvm::StringRef, llvm::StringRef> explanationOf(Lack lack) {
    switch (lack) {
    case Lack::Probes:
        return {"pseudo probes, by which this profile finds its places", "-fpseudo-probe-for-profiling"};
    case Lack::Lines:
        return {"line tables, by which this profile finds its places",
                "-gline-tables-only -fdebug-info-for-profiling"};
    case Lack::LinkageNames:
        break;
    }
    return {"linkage names in its line tables, as with -gmlt alone, and MemProf knows frames by them",
            "-fdebug-info-for-profiling beside -gmlt, or with -g"};
}

} // namespace

void findNoDebugInfo(Inquiry& inquiry) {
    if (!inquiry.match.traits().usesLocations || inquiry.unexplained().empty())
        return;
    std::map<Lack, std::vector<const Unit*>> groups;
    for (const std::shared_ptr<const Unit>& unit : inquiry.match.program->units())
        if (const std::optional<Lack> lack =
                unit->functions.empty() ? std::nullopt : lackOf(*unit, inquiry.match))
            groups[*lack].push_back(unit.get());
    for (const auto& [lack, units] : groups) {
        const auto [missing, flags] = explanationOf(lack);
        if (Functions functions = inquiry.unexplainedIn(units); !functions.empty())
            inquiry.explain({.id = "no-debug-info",
                             .message = llvm::formatv("The code of {0} has no {1}.", listOf(units), missing),
                             .remedy = llvm::formatv("Compile with {0}.", flags),
                             .functions = std::move(functions),
                             .verdict = verdict.str()});
    }
}

/// A program that was profiled without linkage names has its C++ functions under their bare names.
void findBareNames(Inquiry& inquiry) {
    if (!inquiry.match.traits().usesLocations)
        return;
    const Functions orphans = inquiry.unexplained([](const FunctionMatch& function) {
        return function.mismatch == Mismatch::NoFunction && function.absence == Absence::None &&
               !function.name.text().starts_with("_Z");
    });
    if (orphans.empty())
        return;
    llvm::DenseSet<Name> symbols;
    std::unordered_map<Guid, Name> byBareName;
    for (const FunctionRef& function : inquiry.match.program->functions())
        for (const Scope& scope : function->scopes)
            if (scope.function.text().starts_with("_Z") && symbols.insert(scope.function).second) {
                const std::string name = foldedName(splitKey(scope.function.text()).symbol);
                byBareName.emplace(guidOf(name.substr(name.rfind(':') + 1)), scope.function);
            }
    Functions functions;
    llvm::copy_if(orphans, std::back_inserter(functions),
                  [&](FunctionId id) { return byBareName.contains(inquiry.match[id].guid); });
    // A few C functions of a library may have namesakes among the methods.
    if (functions.empty() || inquiry.lossOf(functions) < inquiry.lossOf(orphans) / 4)
        return;
    inquiry.explain(
        {.id = "no-debug-info",
         .message = llvm::formatv("The profiled program had no linkage names in its line tables, as "
                                  "with -gmlt alone, so the profile knows inlined functions such as "
                                  "{0} only by their bare names.",
                                  foldedName(byBareName[inquiry.match[functions.front()].guid].text())),
         .remedy =
             "Build the program with -gline-tables-only -fdebug-info-for-profiling, and profile it again.",
         .functions = std::move(functions)});
}

} // namespace pgolens
