#pragma once

#include "core/toolchain/Toolchain.h"
#include "core/toolchain/clang/FrontEndJob.h"

namespace pgolens {

/// The C, C++ and Objective-C entries of a compile_commands.json in either of its forms. It runs nothing.
Expected<Build> readCompileDatabase(const std::string& path, const BuildOptions& options);

struct ClangCommand : CommandBuild {
    /// From the compiler on, with the content of its response files.
    Words words;
    /// One for each unit.
    std::vector<FrontEndJob> jobs;
    /// The compiler's major version.
    unsigned version = 0;
};

/// The same for one command that runs in the working folder. Its driver is asked what it compiles.
Expected<ClangCommand> readClangCommand(llvm::ArrayRef<std::string> line, const BuildOptions& options);

} // namespace pgolens
