#pragma once

#include "core/program/Unit.h"
#include "core/support/Problem.h"

#include <llvm/IR/Module.h>

namespace pgolens {

/// What running a unit's compile command showed, besides its IR.
struct Compilation {
    /// The source file and all that it included. Absolute.
    std::vector<std::string> dependencies;
    /// The major version of its compiler; 0 without a command.
    unsigned clangVersion = 0;
    /// Another version of clang has another pipeline, so it ran that itself, and the module is at the loader.
    /// This LLVM's instrumentation loader would order the counters of such a module wrongly.
    bool isByOtherClang = false;
};

/// Runs the unit's command with the flags of a build that uses a profile of this stage. It writes only to a
/// temporary folder. The result is front-end IR. From another clang it is the module at the sample loader, or
/// just after the instrumentation pass.
Expected<std::unique_ptr<llvm::Module>> runCompiler(const UnitSource& source, Stage stage,
                                                    llvm::LLVMContext& context, Compilation& compilation);

} // namespace pgolens
