#pragma once

#include "core/program/Unit.h"
#include "core/support/Problem.h"

#include <optional>

namespace pgolens {

/// The `-mllvm` options that a unit's loader sees: those that clang's driver adds, those that stand for an
/// older clang's defaults, then the unit's own. `clangVersion` is 0 for bare IR.
std::vector<std::string> loaderOptionsOf(const UnitSource& source, Stage stage, unsigned clangVersion);

/// Sets LLVM's options for the whole process, for good. A later value replaces an earlier one.
Error applyLlvmOptions(llvm::ArrayRef<std::string> options);

/// Whether this LLVM knows an option such as "-pgo-instr-select=false".
bool isLlvmOption(llvm::StringRef argument);

/// The values of LLVM's own options, by name.
bool llvmFlag(llvm::StringRef name);
unsigned llvmNumber(llvm::StringRef name);
/// Nothing unless the flag was given.
std::optional<bool> givenLlvmFlag(llvm::StringRef name);

} // namespace pgolens
