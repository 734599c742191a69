#pragma once

#include "core/profile/Profile.h"

namespace pgolens {

/// How much two profiles share, from 0 to 1. The figures are those of `llvm-profdata overlap`.
struct Overlap {
    /// "Edge profile overlap", or "Whole program sample overlap". For MemProf, the same over contexts' bytes.
    double overlap = 0;
    /// The same after both profiles are scaled to one total. It differs only for samples, where it is
    /// "Whole program profile similarity".
    double similarity = 0;
    /// Instrumentation, by `ValueKind`; none where a profile has no such values.
    std::array<std::optional<double>, valueKindCount> values;
};

/// Both profiles must have the layer.
Overlap overlapOf(const Profile& before, const Profile& after, ProfileKind kind);

} // namespace pgolens
