#include "core/diagnose/causes/Causes.h"

namespace pgolens {
namespace {

void concludeWith(CauseSearch& search, std::string message, std::string remedy) {
    search.conclude({.id = "wrong-kind",
                     .message = std::move(message),
                     .remedy = std::move(remedy),
                     .weight = search.match.weights.total(),
                     .verdict = "This profile can be browsed, but it cannot be held against this code."});
}

bool lacksCoverageHashes(const Match& match) {
    return match.program && llvm::any_of(match.program->functions(), [](const FunctionRef& function) {
               return function->coverageHash == 0;
           });
}

} // namespace

void findWrongKind(CauseSearch& search) {
    const Match& match = search.match;
    const InstrProfile* profile = match.profile->instr.get();
    if (match.traits().earlierLayer && profile && profile->records->size() == 0)
        concludeWith(search,
                     "The file has only the CS layer, from -fcs-profile-generate. It describes code after "
                     "inlining, and is used with the first profile, under which that build was made.",
                     "Join the two with pgolens merge FIRST.profdata CS.profraw -o OUT, and give OUT to "
                     "-fprofile-use and to pgolens.");
    if (!match.traits().countsBlocks || match.traits().earlierLayer || !profile)
        return;
    if (profile->isFrontEnd && !match.options.whyUnchecked.empty())
        concludeWith(
            search,
            "This is a front-end profile, from -fprofile-instr-generate. Its counters belong to the "
            "syntax tree, so IR shows them only if it was made with that flag.",
            "Give compile_commands.json, or IR made with -fprofile-instr-generate -emit-llvm -Xclang "
            "-disable-llvm-passes.");
    else if (profile->entryOnly)
        concludeWith(search,
                     "This is a coverage profile, from -pgo-function-entry-coverage. It says only which "
                     "functions ran; it is used with llvm-profdata show --covered, and not to optimise.",
                     "Train with -fprofile-generate alone.");
    else if (profile->isCoverage && !profile->isFrontEnd && lacksCoverageHashes(match))
        concludeWith(search,
                     "This is a coverage profile, from -pgo-block-coverage. It says only which blocks ran, "
                     "is used with -fprofile-use, and has hashes of its own.",
                     "Pass --mllvm -pgo-block-coverage to pgolens, which then works those hashes out.");
}

} // namespace pgolens
