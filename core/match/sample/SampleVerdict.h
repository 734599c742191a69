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

    /// A line's samples that fit, but are of instances to which the loader has no way.
    struct Detached {
        /// Below a call site that does not fit.
        std::uint64_t unreached = 0;
        /// Below a call that has no line.
        std::uint64_t lineless = 0;
    };
    /// By `FlatFunction::lines`. Empty if there are none.
    std::vector<Detached> detached;
    /// The function with the first call site that does not fit; none if the instance is out of line.
    Symbol unreachedIn;
};

/// A function that is in the code. `program` helps to name functions.
FunctionMatch describeSamples(const FlatFunction& samples, const SampleVerdict& verdict,
                              const SampleProfile& profile, const Program& program);

/// A function's samples without code, all in `state`. `program` may be null.
FunctionMatch describeSamples(const FlatFunction& samples, State state, Name cause, const Program* program);

} // namespace pgolens
