#pragma once

#include "core/program/Unit.h"

#include <llvm/Passes/PassBuilder.h>

namespace pgolens {

/// A part of a pass pipeline. Skipping passes by callback would still run the required ones, such as the
/// inliner of `always_inline`.
class Pipeline : public llvm::ModulePassManager {
public:
    explicit Pipeline(llvm::ModulePassManager passes) : llvm::ModulePassManager(std::move(passes)) {}

    /// Both return whether there is a pass of that name.
    bool startAfter(llvm::StringRef name);
    bool endBefore(llvm::StringRef name);
    void remove(llvm::StringRef name);
};

/// The passes that a ThinLTO link runs on each module, at the unit's optimisation level.
llvm::ModulePassManager thinLinkPipeline(llvm::PassBuilder& builder, const UnitSource& source);

/// The passes that clang and rustc run for the unit's optimisation level and kind of LTO.
llvm::ModulePassManager defaultPipeline(llvm::PassBuilder& builder, const UnitSource& source);

} // namespace pgolens
