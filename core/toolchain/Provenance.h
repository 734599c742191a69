#pragma once

#include "core/program/Unit.h"

#include <llvm/IR/Module.h>

namespace pgolens {

/// Fills in what a module tells of its making: its source file, folder and compiler, and the passes it has
/// met.
void describeProvenance(const llvm::Module& module, Unit& unit);

/// 16 for "Debian clang version 16.0.6"; 0 if `text` names no clang.
unsigned clangVersionIn(llvm::StringRef text);

} // namespace pgolens
