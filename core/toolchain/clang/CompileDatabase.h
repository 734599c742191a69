#pragma once

#include "core/program/Program.h"
#include "core/support/Problem.h"

namespace pgolens {

struct CompileDatabase {
    /// Its C, C++ and Objective-C entries.
    std::vector<UnitSource> units;
    /// Those whose response files cannot be read. Their names are their source files' paths.
    std::vector<FailedUnit> failedUnits;
};

/// Reads a compile_commands.json in either of its forms. It runs nothing.
Expected<CompileDatabase> readCompileDatabase(const std::string& path);

/// The same for one command that runs in the working folder: an entry for each source file that it names.
CompileDatabase databaseOfCommand(llvm::ArrayRef<std::string> command);

/// The object file that such a command writes.
std::string objectOfCommand(llvm::ArrayRef<std::string> command);

} // namespace pgolens
