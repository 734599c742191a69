#pragma once

#include "core/toolchain/Toolchain.h"

namespace pgolens {

/// Runs the front end as the driver would for the unit's command, but with the profile flags of `stage`. The
/// result is front-end IR if a replay of the passes would be exact, and else the module at the loader. From
/// another release of clang, the module is just past the instrumentation pass.
Expected<std::unique_ptr<llvm::Module>> runCompiler(const UnitSource& source, Stage stage,
                                                    llvm::LLVMContext& context, Compilation& compilation);

} // namespace pgolens
