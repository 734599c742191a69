#pragma once

#include "core/support/Problem.h"

#include <llvm/ADT/ArrayRef.h>

#include <optional>
#include <string>

namespace pgolens {

/// Sets LLVM's options for the whole process, for good. A later value replaces an earlier one.
Error applyLlvmOptions(llvm::ArrayRef<std::string> options);

/// The same, passing over those that this LLVM does not know, as those of another release or of a plugin.
Error applyKnownLlvmOptions(std::vector<std::string> options);

/// Whether this LLVM knows an option such as "-pgo-instr-select=false".
bool isLlvmOption(llvm::StringRef argument);

/// The values of LLVM's own options, by name.
bool llvmFlag(llvm::StringRef name);
unsigned llvmNumber(llvm::StringRef name);
/// Nothing unless the flag was given.
std::optional<bool> givenLlvmFlag(llvm::StringRef name);

} // namespace pgolens
