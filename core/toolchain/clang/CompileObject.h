#pragma once

#include "core/program/Stage.h"
#include "core/program/UnitSource.h"
#include "core/support/Problem.h"

namespace pgolens {

/// A profile as an optimised build names it.
struct BuildProfile {
    /// A file that the compiler can read. Absolute, as is the next.
    std::string path;
    /// For `-fprofile-remapping-file`; empty to keep the command's own.
    std::string remapping;
    /// The last stage at which the compiler loads a layer of it.
    Stage stage = Stage::Instr;
};

struct CompilerOutputs {
    /// Empty under LTO, where only the link makes machine code.
    std::string object;
    /// Optimisation records, as YAML.
    std::string records;
    /// The files that were included. Absolute.
    std::vector<std::string> dependencies;
};

/// Compiles a unit as its build would with `profile`, with line tables and with the optimisation records of
/// the passes that the regular expression `passes` finds. It writes only to `folder`, and runs in a worker
/// process, whose working folder it changes.
Expected<CompilerOutputs> compileObject(const UnitSource& source, const BuildProfile& profile,
                                        llvm::StringRef passes, const std::string& folder);

} // namespace pgolens
