#pragma once

#include "core/profile/InstrProfile.h"

namespace pgolens {

/// Multiplies the counters and the counts of values. A mark of hotness stays as it is.
void scaleRecord(InstrRecord& record, std::uint64_t weight);

/// Adds as `llvm-profdata merge` does: counts saturate below the marks of hotness, and of two marks the
/// hotter stays. False if a part of `addend` has another shape, and was left out.
bool addRecord(InstrRecord& sum, InstrRecord addend);

} // namespace pgolens
