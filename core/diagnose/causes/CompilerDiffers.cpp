#include "core/diagnose/NameChange.h"
#include "core/diagnose/causes/Causes.h"

#include <llvm/Config/llvm-config.h>

namespace pgolens {
namespace {

/// From this release on, a semicolon follows the file in the name of a static function.
constexpr unsigned firstWithSemicolon = 18;

/// The clang that trained the profile, if it is known not to be `today`; else empty.
std::string otherTrainer(const CauseSearch& search, unsigned today) {
    if (search.baseline && !search.baseline->units().empty())
        if (const unsigned version = search.baseline->units().front()->compilerVersion; version != 0)
            return version == today ? "" : "clang " + std::to_string(version);
    const bool isTodayOlder = today < firstWithSemicolon;
    const auto hasOtherSeparator = [&](const std::shared_ptr<const FunctionMatch>& function) {
        const llvm::StringRef key = function->name.text();
        return function->record && !splitKey(key).file.empty() && key.contains(';') == isTodayOlder;
    };
    if (llvm::none_of(search.match.functions, hasOtherSeparator))
        return {};
    return llvm::formatv(isTodayOlder ? "clang {0} or later" : "a clang older than {0}", firstWithSemicolon);
}

} // namespace

void findReplayedCompiler(CauseSearch& search) {
    if (!search.match.hasHashes())
        return;
    std::map<unsigned, std::vector<const Unit*>> groups;
    for (const std::shared_ptr<const Unit>& unit : search.match.program->units())
        if (!unit->isFromCommand && !unit->source.asIs && unit->compilerVersion != 0 &&
            unit->compilerVersion != LLVM_VERSION_MAJOR)
            groups[unit->compilerVersion].push_back(unit.get());
    for (const auto& [version, units] : groups)
        if (Functions functions = search.unexplainedIn(units); !functions.empty())
            search.explain(
                {.id = "compiler-differs",
                 .message =
                     llvm::formatv("The IR of {0} comes from clang {1}, but pgolens runs bare IR through "
                                   "the passes of LLVM {2}, which shape functions otherwise. This need be no "
                                   "drift: clang {1} may well use what looks lost here.",
                                   listOf(units), version, LLVM_VERSION_MAJOR),
                 .remedy = llvm::formatv("Give the compile database, compile_commands.json, instead; pgolens "
                                         "then lets clang {0} run its own passes.",
                                         version),
                 .functions = std::move(functions),
                 .verdict =
                     "The IR is from another clang, so these figures are not that compiler's; give the "
                     "compile database instead."});
}

void findUpgradedCompiler(CauseSearch& search) {
    Functions functions = search.unexplained();
    std::erase_if(functions, [&](FunctionId id) {
        const Proposal* proposal = search.proposalFor(id);
        if (proposal && differsInSeparator(search.match[id].name, proposal->newName))
            return false;
        const FunctionRef trained = search.trainedCode(id);
        return (!hasHashMismatch(search.match[id]) && search.match[id].absence != Absence::OnlyInlined) ||
               (trained &&
                search.textComparison().ofFunction(*trained, search.match[id].code) == TextChange::Edited);
    });
    const std::vector<const Unit*> units = search.unitsOf(functions);
    const unsigned today =
        (units.empty() ? *search.match.program->units().front() : *units.front()).compilerVersion;
    if (functions.empty() || today == 0)
        return;
    if (const std::string trainer = otherTrainer(search, today); !trainer.empty())
        search.explain(
            {.id = "compiler-differs",
             .message =
                 llvm::formatv("The profile was trained with {0}, and the code is compiled by clang {1}. "
                               "Their passes shape functions otherwise, so the mismatch of {2} need be "
                               "no drift of the source.",
                               trainer, today, search.labels(functions)),
             .remedy = llvm::formatv("Train again with clang {0}, or run pgolens repair with the old "
                                     "compiler's compile database as --baseline.",
                                     today),
             .functions = std::move(functions)});
}

} // namespace pgolens
