#include "core/toolchain/Variants.h"

#include <llvm/ADT/STLExtras.h>

namespace pgolens {

std::vector<PipelineVariant> otherLevels(const Unit& unit) {
    std::vector<PipelineVariant> variants;
    for (const char* level : {"2", "3", "1", "s", "z", "0"})
        if (level != unit.source.optLevel)
            variants.push_back({level});
    return variants;
}

PipelineVariant otherPreInlining(const Unit& unit) {
    return {{}, noPreInlineFlag.str(), !llvm::is_contained(unit.loaderOptions, "-disable-preinline")};
}

std::string preInliningOption(const PipelineVariant& variant) {
    return variant.addsFlag ? "-disable-preinline=true" : "-disable-preinline=false";
}

} // namespace pgolens
