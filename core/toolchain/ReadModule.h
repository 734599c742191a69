#pragma once

#include "core/support/Problem.h"

#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

namespace pgolens {

/// Reads and verifies bitcode or textual IR. Errors name `shownPath`.
Expected<std::unique_ptr<llvm::Module>> readModule(const std::string& path, llvm::StringRef shownPath,
                                                   llvm::LLVMContext& context);

/// The target as clang would have set it up; null for a module without a known one.
std::unique_ptr<llvm::TargetMachine> targetOf(const llvm::Module& module);

} // namespace pgolens
