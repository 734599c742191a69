#pragma once

#include "core/support/Problem.h"

#include <llvm/ADT/ArrayRef.h>

#include <string>
#include <vector>

namespace pgolens {

/// The compiler plugin of this installation.
std::string pluginPath();

/// Runs a build's commands with the environment that this process has when the object is made. Asking clang's
/// driver about a command changes it.
class BuildEnvironment {
public:
    BuildEnvironment();

    void setPluginFolder(const std::string& folder);
    /// The command keeps this process's streams.
    Error run(llvm::ArrayRef<std::string> command, llvm::StringRef activity = "compilation") const;

private:
    std::vector<std::string> variables_;
};

} // namespace pgolens
