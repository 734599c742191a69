#pragma once

#include "Outline.h"

#include <llvm/Support/raw_ostream.h>

namespace pgolens::bench {

inline constexpr std::size_t functionsPerIrUnit = 40;

/// Writes one unit of the program as a front end would: unoptimised, with its variables in memory.
/// The new revision has edits, but keeps the old names, so that it fits beside old units.
void writeIrUnit(const SyntheticProgram& program, std::size_t unit, Revision revision,
                 llvm::raw_ostream& out);

} // namespace pgolens::bench
