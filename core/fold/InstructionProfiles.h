#pragma once

#include "core/fold/FoldGroup.h"

namespace llvm {
class Instruction;
}

namespace pgolens {

InstructionProfile readProfile(const llvm::Instruction& instruction);
/// Replaces the instruction's `!prof`. Branch weights are fitted to 32 bits.
void writeProfile(llvm::Instruction& instruction, const InstructionProfile& profile);

/// `profile` with its relative branch weights turned into shares of `blockCount`.
InstructionProfile inAbsoluteCounts(InstructionProfile profile, std::uint64_t blockCount);

/// The saturating sum of absolute profiles of one instruction. Their order does not matter.
InstructionProfile sumOf(llvm::ArrayRef<InstructionProfile> profiles);

/// The share of executions that would have to go another way for two absolute profiles to agree, from 0 to 1.
/// It is 0 if either never ran.
double distance(const InstructionProfile& left, const InstructionProfile& right);

/// The saturating sum of its weights, or its value profile's total.
std::uint64_t executionsOf(const InstructionProfile& profile);

} // namespace pgolens
