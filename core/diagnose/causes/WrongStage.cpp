#include "core/diagnose/causes/Causes.h"

namespace pgolens {
namespace {

constexpr llvm::StringLiteral frontEndRemedy =
    "Give compile_commands.json, or IR made with -emit-llvm -Xclang -disable-llvm-passes";

/// Whether the unit's IR is not what its options take it for.
bool isAtWrongStage(const Unit& unit) {
    if (unit.isFromCommand || (unit.givenState == IrState::ForO0 && unit.source.optLevel == "0"))
        return false;
    return unit.givenState != (unit.source.asIs ? IrState::Simplified : IrState::FrontEnd);
}

/// What is wrong with such IR, and the remedy.
std::pair<llvm::StringRef, std::string> explanationOf(IrState state) {
    switch (state) {
    case IrState::FrontEnd:
        return {"comes straight from the front end, but --as-is skips the passes that clang runs before it "
                "loads a profile",
                "Leave out --as-is."};
    case IrState::Simplified:
        return {"has already been through the passes that come before the profile loader, and went through "
                "them again",
                "If it was captured at the loader, pass --as-is. Otherwise: " + frontEndRemedy.str() + "."};
    case IrState::Optimized:
        return {"is already optimised, and a profile describes code before the inliner",
                frontEndRemedy.str() + "."};
    case IrState::Instrumented:
        return {"is already instrumented, and a profile describes code without its counters",
                frontEndRemedy.str() + ", and without -fprofile-generate or -fmemory-profile."};
    case IrState::ForO0:
        return {"was made without -O, so it lacks what the front end gives an optimised build",
                "Make it with the build's -O level and -emit-llvm -Xclang -disable-llvm-passes, or give "
                "compile_commands.json. If the build is at -O0, pass -O 0."};
    case IrState::Annotated:
        break;
    }
    return {"already holds a profile's counts, so it is past the loader",
            frontEndRemedy.str() + ", and without -fprofile-use."};
}

/// Front-end IR at -O0, IR of other tools and IR that went through the first passes twice may well fit.
bool isWrongEvenIfItFits(const Unit& unit) {
    return unit.givenState == IrState::Instrumented ||
           (unit.givenState != IrState::FrontEnd && unit.givenState != IrState::ForO0 &&
            unit.compilerVersion != 0 && !unit.source.asIs);
}

} // namespace

void findWrongStage(CauseSearch& search) {
    std::map<IrState, std::vector<const Unit*>> groups;
    for (const std::shared_ptr<const Unit>& unit : search.match.program->units())
        if (isAtWrongStage(*unit))
            groups[unit->givenState].push_back(unit.get());
    for (const auto& [state, units] : groups) {
        Functions functions = search.unexplainedIn(units);
        const bool isWrongAnyway = isWrongEvenIfItFits(*units.front());
        if (functions.empty() && !isWrongAnyway)
            continue;
        auto [fault, remedy] = explanationOf(state);
        search.explain({.id = "wrong-stage",
                        .message = llvm::formatv("The IR of {0} {1}. What is lost there says nothing about "
                                                 "your build.",
                                                 listOf(units), fault),
                        .remedy = std::move(remedy),
                        .functions = std::move(functions),
                        .verdict = "The IR is from the wrong stage of compilation, so these figures are not "
                                   "the compiler's."});
    }
}

} // namespace pgolens
