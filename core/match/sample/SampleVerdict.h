#pragma once

#include "core/match/sample/BodyFit.h"

namespace pgolens {

/// All that the matcher learns about one function of a sample profile.
struct SampleVerdict {
    /// None if the function is not in the code.
    std::optional<BodyFit> fit;
    /// Where its code starts.
    Position start;
    /// Definitions of the name, and how many of them take fewer samples than the one that was chosen.
    std::uint32_t copies = 0;
    std::uint32_t worseCopies = 0;
    /// By `FlatFunction::lines`: the samples that would fit, but belong to instances that the compiler does
    /// not reach. Empty if there are none.
    std::vector<std::uint64_t> unreached;
    /// The function that has the first of those instances inlined; none if that is out of line.
    Symbol unreachedIn;
};

/// A function that is in the code. `program` helps to name functions.
FunctionMatch describeSamples(const FlatFunction& samples, const SampleVerdict& verdict,
                              const SampleProfile& profile, const Program& program);

/// A function's samples without code, all in `state`. `program` may be null.
FunctionMatch describeSamples(const FlatFunction& samples, State state, Name cause, const Program* program);

} // namespace pgolens
