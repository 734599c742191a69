#pragma once

#include "core/match/Match.h"

// What clang's pre-inliner, which runs before instrumentation, has made of the code.

namespace pgolens {

/// What one source function contributes to an IR function: its own body, or all inlined copies of a callee.
struct Portion {
    Name function;
    unsigned copies = 0;
    /// The counters that its branches and selects take. Unknown without debug information.
    std::optional<double> decisions;
    /// Its calls, inlined or not, and its memory operations.
    unsigned sites = 0;
};

/// The function's own portion, then its callees', outermost first.
std::vector<Portion> portionsOf(const Function& function);

inline bool haveSameShape(const Portion& one, const Portion& other) {
    return one.decisions == other.decisions && one.sites == other.sites;
}

/// How many functions have a record although the code has them only inlined. It is 0 unless they are most
/// of the inlined functions, and too many for an edit to explain.
std::size_t countOnlyInlinedRecords(const Match& match);

} // namespace pgolens
