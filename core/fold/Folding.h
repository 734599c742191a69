#pragma once

#include "core/fold/FunctionProfile.h"

#include <llvm/ADT/StringMap.h>

#include <set>

namespace llvm {
class Module;
}

namespace pgolens {

using Temperatures = llvm::StringMap<Temperature>;

/// By symbol. Take them before a profile is loaded.
Temperatures temperaturesOf(const llvm::Module& module);

struct FoldOptions {
    std::set<std::string> keptApart;
    /// What the functions had before the loader ran. Without it, the counts tell what a loader added.
    std::optional<Temperatures> sourceTemperatures;
    /// Fill in `FoldGroup::instructions`.
    bool describeInstructions = false;
};

/// Folds the module's identical functions, and gives the shared code the sum of their profiles.
std::vector<FoldGroup> foldIdenticalFunctions(llvm::Module& module, const FoldOptions& options);

} // namespace pgolens
