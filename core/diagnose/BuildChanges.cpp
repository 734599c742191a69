#include "core/diagnose/BuildChanges.h"

#include "core/program/PluginFacts.h"

#include <llvm/Support/Path.h>

#include <map>

namespace pgolens {
namespace {

/// The same for all values of one flag: "-O" for "-O2", and "-std" for "-std=c++20". Sanitizers add up, so
/// each is a flag of its own.
llvm::StringRef withoutValue(llvm::StringRef flag) {
    if (flag.starts_with("-fsanitize"))
        return flag;
    return flag.starts_with("-O") ? "-O" : flag.split('=').first;
}

/// Longer values are kept only as a digest, since they could be secret.
bool isDigest(llvm::StringRef text) {
    return text.contains('#');
}

void addFlags(const BuildFacts& trained, const BuildFacts& today, std::vector<BuildChange>& changes) {
    std::map<llvm::StringRef, std::pair<llvm::StringRef, llvm::StringRef>> flags;
    for (const Name flag : trained.flags)
        if (!today.hasFlag(flag.text()))
            flags[withoutValue(flag.text())].first = flag.text();
    for (const Name flag : today.flags)
        if (!trained.hasFlag(flag.text()))
            flags[withoutValue(flag.text())].second = flag.text();
    for (const auto& [name, spellings] : flags) {
        const auto [before, after] = spellings;
        if (before.empty())
            changes.push_back({(isDigest(after) ? name : after).str() + " is new"});
        else if (after.empty())
            changes.push_back({(isDigest(before) ? name : before).str() + " is gone"});
        else if (isDigest(before) || isDigest(after))
            changes.push_back({name.str() + " has another value"});
        else
            changes.push_back({before.str() + " became " + after.str()});
    }
}

std::string describeMacro(const Macro* trained, const Macro* today) {
    const Macro& macro = today ? *today : *trained;
    const bool isFlag = macro.header.empty();
    const std::string name =
        isFlag ? "-D" + macro.name.str() : macro.name.str() + " in " + macro.header.str();
    if (!trained)
        return name + (isFlag ? " is new" : " is now defined");
    if (!today)
        return name + (isFlag ? " is gone" : " is no longer defined");
    const auto isReadable = [](Name value) { return !value.empty() && !isDigest(value.text()); };
    if (!isReadable(trained->value) || !isReadable(today->value))
        return name + " has another value";
    return name + " went from " + trained->value.str() + " to " + today->value.str();
}

void addMacros(const BuildFacts& trained, const BuildFacts& today, std::vector<BuildChange>& changes) {
    std::map<Name, std::pair<const Macro*, const Macro*>> macros;
    for (const Macro& macro : trained.macros)
        macros[macro.name].first = &macro;
    for (const Macro& macro : today.macros)
        macros[macro.name].second = &macro;
    const bool knowsHeaders = knowsMacrosOfFiles(trained) && knowsMacrosOfFiles(today);
    const auto isOfHeader = [](const Macro* macro) { return macro && !macro->header.empty(); };
    for (const auto& [before, after] : llvm::make_second_range(macros))
        if ((!before || !after || before->value != after->value) &&
            (knowsHeaders || (!isOfHeader(before) && !isOfHeader(after))))
            changes.push_back(
                {describeMacro(before, after), isOfHeader(after ? after : before), before, after});
}

} // namespace

std::vector<BuildChange> buildChangesBetween(const Unit& trained, const Unit& today) {
    std::vector<BuildChange> changes;
    if (!trained.build.isKnown || !today.build.isKnown)
        return changes;
    addFlags(trained.build, today.build, changes);
    addMacros(trained.build, today.build, changes);
    if (trained.compiler != today.compiler && !trained.compiler.empty() && !today.compiler.empty())
        changes.push_back({"the compiler was " + trained.compiler + " and is now " + today.compiler});
    return changes;
}

bool isTestedIn(const Macro& macro, const Function& function) {
    if (macro.tests.empty())
        return false;
    std::vector<std::uint32_t> lastLines(function.scopes.size());
    for (const Location& location : function.locations)
        lastLines[location.scope.index()] = std::max(lastLines[location.scope.index()], location.line);
    for (const auto [scope, lastLine] : llvm::zip(function.scopes, lastLines))
        for (const Macro::Test& test : macro.tests)
            if (test.line >= scope.line && test.line <= lastLine &&
                test.file.text() == llvm::sys::path::filename(scope.file.text()))
                return true;
    return false;
}

} // namespace pgolens
