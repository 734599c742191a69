#include "core/match/ReadableVersion.h"

namespace pgolens {

const Unit* unitOfOldestCompiler(const Program& program) {
    const Unit* oldest = nullptr;
    // IR that is taken as it is stands for no build, whatever once made it.
    for (const std::shared_ptr<const Unit>& unit : program.units())
        if (unit->compilerVersion != 0 && !unit->source.asIs &&
            (!oldest || unit->compilerVersion < oldest->compilerVersion))
            oldest = unit.get();
    return oldest;
}

} // namespace pgolens
