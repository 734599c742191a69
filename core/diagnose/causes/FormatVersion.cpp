#include "core/diagnose/causes/Causes.h"
#include "core/match/ReadableVersion.h"
#include "core/profile/IndexVersion.h"

#include <llvm/Support/FormatVariadic.h>

namespace pgolens {

void findUnreadableVersion(CauseSearch& search) {
    const Match& match = search.match;
    const Unit* unit = unitOfOldestCompiler(*match.program);
    if (!unit)
        return;
    const unsigned readable = indexVersionOfClang(unit->compilerVersion);
    if (match.profile->indexVersion <= readable)
        return;
    const std::string clang = "clang " + std::to_string(unit->compilerVersion);
    search.note(
        {.id = "format-version",
         .message = llvm::formatv(
             "The file is an index of version {0}, and {1}, which compiles {2}, reads none newer "
             "than {3}. The build fails on it. The other figures here say what would fit.",
             match.profile->indexVersion, clang, unit->name.text(), readable),
         .remedy =
             match.profile->memory
                 ? "Make the profile again from its raw files, with the llvm-profdata of " + clang + "."
                 : llvm::formatv("Convert it with pgolens merge PROFILE --profile-version {0} -o OUT, or run "
                                 "pgolens repair, which writes that version.",
                                 readable)
                       .str(),
         .weight = match.weights.total(),
         .verdict = "The compiler cannot read this profile: its format is too new for " + clang + ".",
         .gateFailure = clang + " cannot read this version of the format"});
}

} // namespace pgolens
