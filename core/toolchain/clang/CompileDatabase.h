#pragma once

#include "core/toolchain/Toolchain.h"

namespace pgolens {

/// The C, C++ and Objective-C entries of a compile_commands.json in either of its forms. It runs nothing.
Expected<Build> readCompileDatabase(const std::string& path, const BuildOptions& options);

/// The same for one command that runs in the working folder. Its driver is asked what it compiles.
Expected<CommandBuild> readClangCommand(llvm::ArrayRef<std::string> line, const BuildOptions& options);

} // namespace pgolens
