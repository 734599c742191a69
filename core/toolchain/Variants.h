#pragma once

#include "core/toolchain/Toolchain.h"

namespace pgolens {

constexpr llvm::StringLiteral noInlineFlag = "-fno-inline";
constexpr llvm::StringLiteral noPreInlineFlag = "-mllvm -disable-preinline";

/// One for each optimisation level but the unit's own, the most common first.
std::vector<PipelineVariant> otherLevels(const Unit& unit);

/// Turns the pre-inliner off if the unit has it on, and on otherwise.
PipelineVariant otherPreInlining(const Unit& unit);
/// The LLVM option that stands for such a variant.
std::string preInliningOption(const PipelineVariant& variant);

} // namespace pgolens
