#include "core/diagnose/Crates.h"
#include "core/diagnose/causes/Causes.h"
#include "core/support/RustNames.h"

#include <llvm/ADT/StringSet.h>

#include <set>

namespace pgolens {
namespace {

using llvm::StringRef;

bool hasV0Name(StringRef key) {
    return splitKey(key).symbol.starts_with("_R");
}

/// The crates that were trained under a hash which none of that name has today.
std::set<std::string> rehashedCrates(const CauseSearch& search) {
    // A codegen unit is named "CRATE.HASH-cgu.N", and the keys of local functions start with that.
    const auto idOf = [](StringRef unit) {
        return unit.contains("-cgu.") ? unit.split('-').first : StringRef();
    };
    llvm::StringSet<> today;
    for (const std::shared_ptr<const Unit>& unit : search.match.program->units())
        today.insert_range(std::array{idOf(unit->name.text()), idOf(unit->name.text()).split('.').first});
    std::set<std::string> crates;
    for (const std::shared_ptr<const FunctionMatch>& function : search.match.functions)
        if (const StringRef id = idOf(splitKey(function->name.text()).file);
            function->record && !id.empty() && !today.contains(id) && today.contains(id.split('.').first))
            crates.insert(id.split('.').first.str());
    for (const auto& [before, after] : cratesOfBoth(search))
        if (before->build.crate.hash != after->build.crate.hash)
            crates.insert(after->build.crate.name.str());
    return crates;
}

/// What differs among the things that cargo puts into a crate's hash.
std::vector<std::string> reasonsFor(const Unit& before, const Unit& after) {
    const Crate& old = before.build.crate;
    const Crate& now = after.build.crate;
    std::vector<std::string> reasons;
    if (old.version != now.version)
        reasons.push_back(llvm::formatv("the version of {0} went from {1} to {2}", now.name.text(),
                                        old.version.text(), now.version.text()));
    if (old.place != now.place && !old.place.empty() && !now.place.empty())
        reasons.push_back(now.name.str() +
                          " is a path dependency outside the workspace, and lies in another folder");
    if (before.compiler != after.compiler)
        reasons.push_back("the compiler was " + before.compiler + ", and is " + after.compiler);
    if (const std::string change = changeOfFlags(before, after, {"--features="}); !change.empty())
        reasons.push_back("the features of " + now.name.str() + " differ (" + change + ")");
    if (const std::string change = changeOfFlags(before, after, {"--target="}); !change.empty())
        reasons.push_back("the target differs (" + change + ")");
    if (const std::string change =
            changeOfFlags(before, after,
                          {"-Copt-level", "-Ccodegen-units", "-Clto", "-Clinker-plugin-lto", "-Cpanic",
                           "-Cdebug-assertions", "-Coverflow-checks", "-Cincremental"});
        !change.empty())
        reasons.push_back("the Cargo profile or RUSTFLAGS differ (" + change + ")");
    if (old.debugInfo != now.debugInfo)
        reasons.push_back("the Cargo profile's debug setting went from " + old.debugInfo.str() + " to " +
                          now.debugInfo.str());
    return reasons;
}

std::string causesOfRehashing(const CauseSearch& search) {
    std::vector<std::string> reasons;
    for (const auto& [before, after] : cratesOfBoth(search))
        if (before->build.crate.hash != after->build.crate.hash)
            for (std::string& reason : reasonsFor(*before, *after))
                if (!llvm::is_contained(reasons, reason))
                    reasons.push_back(std::move(reason));
    if (!reasons.empty())
        return "Since training, " + listOf(reasons) + ".";
    return "That hash follows the crate's version, features and dependencies, the Cargo profile, --target "
           "(which "
           "cargo pgo adds), the compiler, and the folder of a path dependency outside the workspace." +
           std::string(cratesOfBoth(search).empty()
                           ? " A baseline from the Cargo project would tell which differs."
                           : "");
}

} // namespace

void findRehashedCrates(CauseSearch& search) {
    const Program& program = *search.match.program;
    Functions orphans = search.unexplained([&program](const FunctionMatch& function) {
        const StringRef symbol = splitKey(function.name.text()).symbol;
        return function.mismatch == Mismatch::NoFunction && isRustSymbol(symbol) &&
               program.named(Name(symbol)).empty();
    });
    if (orphans.empty())
        return;
    llvm::StringSet<> items;
    std::array<bool, 2> hasMangling{};
    for (const FunctionRef& function : program.functions())
        if (const StringRef symbol = splitKey(function->name.text()).symbol; isRustSymbol(symbol)) {
            items.insert(rustItem(symbol));
            hasMangling.at(hasV0Name(symbol)) = true;
        }
    // The others are gone, whatever their hash would be.
    std::erase_if(orphans, [&](FunctionId id) {
        return !items.contains(rustItem(splitKey(search.match[id].name.text()).symbol));
    });
    if (orphans.empty())
        return;

    const std::string amount = formatAmount(orphans.size(), "function");
    const bool wasV0 = hasV0Name(search.match[orphans.front()].name.text());
    std::string message;
    if (const std::set<std::string> crates = rehashedCrates(search); !crates.empty())
        message = llvm::formatv(
            "The hash of {0} {1} has changed. It is part of every symbol, so rustc silently "
            "misses {2}. {3}",
            crates.size() == 1 ? "the crate" : "the crates",
            listOf(std::vector(crates.begin(), crates.end())), amount, causesOfRehashing(search));
    else if (!hasMangling.at(wasV0))
        message = llvm::formatv("Training had {0} symbols, and this build has {1} ones (-C "
                                "symbol-mangling-version), so rustc silently misses {2}.",
                                wasV0 ? "v0" : "legacy", wasV0 ? "legacy" : "v0", amount);
    else
        return;
    search.explain({.id = "crate-hash",
                    .message = std::move(message),
                    .remedy =
                        "Run pgolens repair with the trained code as --baseline, which gives the records "
                        "today's names. If the optimised build has options that pgolens was not given, "
                        "such as --target, --features or --cargo-profile, give it those instead.",
                    .functions = std::move(orphans)});
}

} // namespace pgolens
