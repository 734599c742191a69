#include "core/diagnose/UnloadedWeight.h"
#include "core/diagnose/causes/Causes.h"
#include "core/match/memory/Loading.h"

namespace pgolens {
namespace {

constexpr llvm::StringLiteral notUsedId = "profile-not-used";

/// The flag by which clang takes this kind of profile.
Name useFlagOf(const Match& match) {
    switch (match.traits().records) {
    case RecordType::Samples:
        return Name("-fprofile-sample-use");
    case RecordType::Allocations:
        return Name("-fmemory-profile-use");
    case RecordType::Counters:
        break;
    }
    return Name("-fprofile-use");
}

/// Notes the matched weight that is only in units whose command `lacks` a `flag`. The message goes on from
/// `lead` with their names.
void noteIgnoringUnits(CauseSearch& search, llvm::StringRef flag, const std::string& lead,
                       llvm::function_ref<bool(const Unit&)> lacks) {
    const Match& match = search.match;
    const auto lacksFlag = [lacks](const FunctionRef& copy) {
        return copy.unit->build.isKnown && lacks(*copy.unit);
    };
    std::map<FunctionId, std::uint64_t> ignored;
    std::uint64_t weight = 0;
    for (const auto [index, function] : llvm::enumerate(match.functions))
        if (function->code && function->weights.used() > 0 && lacksFlag(function->code) &&
            llvm::all_of(match.program->withKey(function->code->key), lacksFlag)) {
            ignored[FunctionId(index)] = function->weights.used();
            weight = llvm::SaturatingAdd(weight, function->weights.used());
        }
    if (ignored.empty())
        return;
    Functions functions = heaviestFirst(ignored);
    const std::string units = listOf(search.unitsOf(functions));
    search.note({.id = notUsedId.str(),
                 .message = llvm::formatv("{0} {1}. The profile would fit {2} there, and so counts as "
                                          "matched, but the compiler never reads it.",
                                          lead, units, formatAmount(functions.size(), "function")),
                 .remedy = llvm::formatv("Add {0} to the flags of {1}.", flag, units),
                 .weight = weight,
                 .functions = std::move(functions)});
}

} // namespace

bool isGivenProfile(const Unit& unit, const Match& match) {
    return llvm::is_contained(unit.build.profileFlags, useFlagOf(match));
}

std::uint64_t unloadedWeightOf(const Match& match, llvm::ArrayRef<Diagnosis> diagnoses) {
    std::uint64_t weight = 0;
    for (const Diagnosis& diagnosis : diagnoses)
        if (diagnosis.id == notUsedId)
            for (const FunctionId id : diagnosis.functions)
                weight = llvm::SaturatingAdd(weight, match[id].weights.used());
    return weight;
}

void findUnitsWithoutUseFlag(CauseSearch& search) {
    const Match& match = search.match;
    // A database in which no unit has the flag is that of an ordinary build, and stands for the optimised
    // one.
    if (llvm::none_of(match.program->units(),
                      [&match](const auto& unit) { return isGivenProfile(*unit, match); }))
        return;
    const llvm::StringRef use = useFlagOf(match).text();
    noteIgnoringUnits(search, use, llvm::formatv("Other units are compiled with {0}, but not", use),
                      [&match](const Unit& unit) { return !isGivenProfile(unit, match); });
    // pgolens inserts the probes by itself, but the compiler only under their flag.
    const Name probes("-fpseudo-probe-for-profiling");
    if (match.program->stage() == Stage::Probes)
        noteIgnoringUnits(search, probes.text(),
                          "The profile finds its places by pseudo probes, and none are inserted into",
                          [&](const Unit& unit) {
                              return isGivenProfile(unit, match) &&
                                     !llvm::is_contained(unit.build.profileFlags, probes);
                          });
}

void findMemProfAtO0(CauseSearch& search) {
    if (!search.match.traits().weighsAllocations)
        return;
    std::vector<const Unit*> units;
    for (const std::shared_ptr<const Unit>& unit : search.match.program->units())
        if (!hasMemProfLoader(*unit))
            units.push_back(unit.get());
    if (Functions functions = search.unexplainedIn(units); !functions.empty())
        search.explain(
            {.id = notUsedId.str(),
             .message = llvm::formatv("Clang loads no MemProf profile at -O0, at which {0} is compiled.",
                                      "the code of " + listOf(units)),
             .remedy = "Compile it with -O1 or higher.",
             .functions = std::move(functions),
             .verdict = "Clang loads no MemProf profile at -O0; repair cannot change that."});
}

} // namespace pgolens
