#pragma once

#include "core/support/Name.h"

#include <llvm/IR/Module.h>

namespace pgolens {

bool hasProbes(const llvm::Module& module);

/// Adds the attribute by which clang's front end marks functions under `-fprofile-sample-use`.
void enableSampleProfiles(llvm::Module& module);

/// Does to names what the front end does under `-fpseudo-probe-for-profiling`, as far as the IR and
/// `profileNames` tell. Returns the unit's unique suffix, unless the IR had such names already.
std::string nameAsProbeBuild(llvm::Module& module, llvm::ArrayRef<Name> profileNames);

} // namespace pgolens
