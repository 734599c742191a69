#include "core/toolchain/Pipeline.h"

#include <llvm/ADT/StringSwitch.h>

namespace pgolens {
namespace {

auto isNamed(llvm::StringRef name) {
    return [name](const auto& pass) { return pass->name() == name; };
}

llvm::OptimizationLevel levelOf(const UnitSource& source) {
    using Level = llvm::OptimizationLevel;
    return llvm::StringSwitch<Level>(source.optLevel)
        .Case("0", Level::O0)
        .Case("1", Level::O1)
        .Case("3", Level::O3)
        .Case("s", Level::Os)
        .Case("z", Level::Oz)
        .Default(Level::O2);
}

} // namespace

bool Pipeline::startAfter(llvm::StringRef name) {
    const auto first = std::ranges::find_if(Passes, isNamed(name));
    if (first == Passes.end())
        return false;
    Passes.erase(Passes.begin(), first + 1);
    return true;
}

bool Pipeline::endBefore(llvm::StringRef name) {
    const auto last = std::ranges::find_if(Passes, isNamed(name));
    const bool isFound = last != Passes.end();
    Passes.erase(last, Passes.end());
    return isFound;
}

void Pipeline::remove(llvm::StringRef name) {
    std::erase_if(Passes, isNamed(name));
}

llvm::ModulePassManager thinLinkPipeline(llvm::PassBuilder& builder, const UnitSource& source) {
    // A link has no levels for size; the functions' attributes stand for them.
    const llvm::OptimizationLevel level = levelOf(source);
    return builder.buildThinLTODefaultPipeline(level.isOptimizingForSize() ? llvm::OptimizationLevel::O2
                                                                           : level,
                                               /*ImportSummary=*/nullptr);
}

llvm::ModulePassManager defaultPipeline(llvm::PassBuilder& builder, const UnitSource& source) {
    const llvm::OptimizationLevel level = levelOf(source);
    if (source.lto == "thin")
        return builder.buildThinLTOPreLinkDefaultPipeline(level);
    if (source.lto == "full")
        return builder.buildLTOPreLinkDefaultPipeline(level);
    return builder.buildPerModuleDefaultPipeline(level);
}

} // namespace pgolens
