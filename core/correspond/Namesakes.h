#pragma once

#include "core/correspond/SourceGraph.h"
#include "core/support/Job.h"

#include <vector>

namespace pgolens {

/// A trained function and today's, which have the same body although one of their names is in both revisions.
struct BodyMatch {
    const SourceFunction* before = nullptr;
    const SourceFunction* after = nullptr;
    /// How alike the bodies are, from 0 to 1.
    double likeness = 0;
};

/// Finds where an equal name lies: two functions have swapped names, or the compiler has numbered lambdas
/// anew. Both graphs must come from code.
std::vector<BodyMatch> findMisleadingNames(const SourceGraph& before, const SourceGraph& after,
                                           const Job& job);

} // namespace pgolens
