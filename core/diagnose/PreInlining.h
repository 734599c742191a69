#pragma once

#include "core/match/Match.h"

// What clang's pre-inliner, which runs before instrumentation, has made of the code.

namespace pgolens {

/// Whether the match is of the first layer of an IR-level profile, with code. Only there does pre-inlining
/// shape the hashes.
inline bool followsPreInlining(const Match& match) {
    return match.traits().countsBlocks && match.program && match.program->stage() == Stage::Instr;
}

/// What one source function contributes to an IR function: its own body, or all inlined copies of a callee.
struct InlinedPart {
    Name function;
    /// How often it is inlined there.
    unsigned copies = 0;
    /// The counters that its branches and selects take. Unknown without debug information.
    std::optional<double> decisions;
    /// Its calls, inlined or not, and its memory operations.
    unsigned sites = 0;
};

/// The function itself, then the callees that are inlined into it, outermost first.
std::vector<InlinedPart> inlinedPartsOf(const Function& function);

/// Whether both add the same to the hash of the function that holds them, as far as counting tells.
inline bool haveSameShape(const InlinedPart& one, const InlinedPart& other) {
    return one.decisions == other.decisions && one.sites == other.sites;
}

/// Whether the record fits a function that has a branch. Straight-line code fits under almost any flags.
bool fitsWithBranches(const FunctionMatch& function);

/// How many functions have a record although the code has them only inlined, if that shows that training
/// inlined less; else 0. They must be most of the inlined functions, and be too many for an edit to explain.
/// In a small program it is enough that no function with a branch fits.
std::size_t countOnlyInlinedRecords(const Match& match);

} // namespace pgolens
