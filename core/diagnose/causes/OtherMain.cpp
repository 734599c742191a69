#include "core/diagnose/causes/Causes.h"
#include "core/match/instr/FlowCounts.h"

namespace pgolens {

void findOtherMains(CauseSearch& search) {
    const Match& match = search.match;
    const Name main("main");
    const llvm::ArrayRef<FunctionRef> mains = match.program->named(main);
    if (!match.traits().countsBlocks || mains.size() < 2)
        return;
    const auto fitting = llvm::find_if(match.functions, [main](const auto& function) {
        return function->name == main && function->state == State::Matched;
    });
    if (fitting == match.functions.end())
        return;
    const InstrRecords& records = recordsOf(*match.profile, match.kind);
    const Unit& trained = *(*fitting)->code.unit;
    std::vector<const Unit*> others;
    for (const FunctionRef& other : mains) {
        const bool hasRecord = llvm::any_of(records.find(main.text()), [&](std::size_t index) {
            return hashFits(records.headline(index).hash, *other, *match.profile->instr);
        });
        const bool isSpared = isGivenProfile(trained, match) && !isGivenProfile(*other.unit, match);
        if (!hasRecord && !isSpared && other->takesProfile && other.unit->name != trained.name)
            others.push_back(other.unit);
    }
    if (!others.empty())
        search.note(
            {.id = "other-main",
             .message =
                 llvm::formatv("The profile's main fits that of {0}, and not the main of another program, in "
                               "{1}. Clang warns of a mismatch there and ignores the record, which is "
                               "harmless but fails under -Werror.",
                               trained.name.text(), listOf(others)),
             .remedy =
                 "Give -fprofile-use only to the program that was trained. If the database has no such flag, "
                 "leave the others out with --exclude."});
}

} // namespace pgolens
