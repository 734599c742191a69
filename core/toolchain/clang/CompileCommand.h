#pragma once

#include "core/program/Unit.h"

#include <optional>

namespace pgolens {

/// The unit that a build's command compiles, with a command that has no launcher, writes nothing and uses no
/// profile. Nothing if the command compiles no C-family source. `file` and `directory` are absolute.
std::optional<UnitSource> unitOfCommand(llvm::ArrayRef<std::string> arguments, const std::string& file,
                                        const std::string& directory);

struct CommandFiles {
    std::vector<std::string> sources;
    std::string object;
};

/// The C-family sources that a build's command names, and the file that it compiles them to.
CommandFiles filesOfCommand(llvm::ArrayRef<std::string> arguments);

/// Has `clang` run the command, in the language mode of its own compiler.
void replaceCompiler(UnitSource& source, const std::string& clang);

/// The path of the command's compiler; empty if there is no such program.
std::string findCompiler(const UnitSource& source);

/// Why the command's compiler cannot be used, as far as its name tells; empty if it may be a clang.
std::string objectionToCompiler(const UnitSource& source);

/// What to tell a user whose compiler is no clang.
std::string notClang(llvm::StringRef compiler);

} // namespace pgolens
