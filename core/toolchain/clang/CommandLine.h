#pragma once

#include "core/toolchain/Words.h"

#include <optional>

// The little that has to be read from a command's own spelling, because nothing may run yet. What its flags
// mean is for the driver to say: see Driver.h.

namespace pgolens {

/// A compiler's command within a line that a build gives to a shell.
struct Invocation {
    /// Without launchers and settings of variables.
    Words command;
    std::string directory;
};

/// Nothing if the line runs no program that may be a compiler.
std::optional<Invocation> invocationIn(llvm::ArrayRef<std::string> line, const std::string& directory);

/// "g++" for "/usr/bin/x86_64-linux-gnu-g++-12".
llvm::StringRef driverName(llvm::StringRef program);
/// Whether the command is in the style of Microsoft's compiler.
bool isClStyle(llvm::ArrayRef<std::string> command);

/// Whether a value of `-x` names C, C++ or Objective-C source.
bool isSourceLanguage(llvm::StringRef language);

/// Whether the command takes `file` for C, C++ or Objective-C source.
bool compilesSource(llvm::ArrayRef<std::string> command, llvm::StringRef file);

/// Makes equal the commands that compile the same code to different places, and has each do so in one step.
/// Other outputs stay in it, and are dropped from what the driver makes of it.
Words withoutOutputs(llvm::ArrayRef<std::string> command);

/// Adds flags in GCC's style, so that they override the command's own.
void appendFlags(Words& command, llvm::ArrayRef<std::string> flags);

/// Has `clang` run the command, in the mode of its own compiler.
void replaceCompiler(Words& command, const std::string& clang);

/// What to tell a user whose compiler is no clang.
std::string notClang(llvm::StringRef compiler);

} // namespace pgolens
