#include "core/diagnose/causes/Causes.h"
#include "core/match/CodeFacts.h"

namespace pgolens {

void findOtherDiscriminators(CauseSearch& search) {
    const Match& match = search.match;
    if (!match.traits().isSampled || match.profile->sample->isProbeBased ||
        !match.profile->sample->isFlowSensitive)
        return;
    std::vector<const Unit*> units;
    for (const std::shared_ptr<const Unit>& unit : match.program->units())
        if (!unit->source.asIs && !loaderFlag(*unit, "enable-fs-discriminator").value_or(false))
            units.push_back(unit.get());
    if (units.empty())
        return;
    search.explain(
        {.id = "fs-discriminator",
         .message =
             llvm::formatv("The profile is flow-sensitive, and {0} compiled without -mllvm "
                           "-enable-fs-discriminator. Clang then reads discriminators otherwise than the "
                           "profiled program had them, and its later passes load no samples.",
                           listOf(units) + (units.size() == 1 ? " is" : " are")),
         .remedy =
             "Compile with -mllvm -enable-fs-discriminator, as the profiled program was. For bare IR, pass "
             "--mllvm=-enable-fs-discriminator.",
         .functions = search.unexplainedIn(units)});
}

} // namespace pgolens
