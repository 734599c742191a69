#pragma once

#include <llvm/IR/Instruction.h>

namespace pgolens {

// Snapshots store these values, so a change to either needs a new version of their format.

/// See `Instruction::shape`.
std::uint32_t shapeOf(const llvm::Instruction& instruction);
/// See `Instruction::detail`. What `__LINE__`, `__FILE__` and `__func__` expand to is left out.
std::uint32_t detailOf(const llvm::Instruction& instruction, std::uint32_t shape);

} // namespace pgolens
