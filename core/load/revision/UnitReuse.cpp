#include "core/load/revision/UnitReuse.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

namespace pgolens {

std::vector<std::shared_ptr<const Unit>> unchangedUnits(const Program& program, const Overlay& earlier,
                                                        const Overlay& later) {
    llvm::DenseMap<Name, bool> verdicts;
    const auto hasChanged = [&](Name file) {
        const auto [verdict, isNew] = verdicts.try_emplace(file);
        if (isNew)
            verdict->second = earlier.locate(file.str()) != later.locate(file.str());
        return verdict->second;
    };
    std::vector<std::shared_ptr<const Unit>> units;
    for (const std::shared_ptr<const Unit>& unit : program.units())
        // Only clang's units name their sources. Cargo keeps track of its own.
        if (unit->source.driver == Driver::Clang && llvm::none_of(unit->inputs, hasChanged))
            units.push_back(unit);
    return units;
}

} // namespace pgolens
