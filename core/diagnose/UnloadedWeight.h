#pragma once

#include "core/diagnose/Diagnosis.h"

namespace pgolens {

/// The weight that fits the code, but that this build does not give to the compiler: that of the units whose
/// commands lack the flag which others have. `diagnoses` are those of `match`.
std::uint64_t unloadedWeightOf(const Match& match, llvm::ArrayRef<Diagnosis> diagnoses);

} // namespace pgolens
