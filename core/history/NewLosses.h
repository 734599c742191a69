#pragma once

#include "core/history/SourceChanges.h"
#include "core/match/Match.h"

namespace pgolens {

struct CulpritLine {
    std::string file;
    ChangedLine change;

    /// In the later revision.
    std::uint32_t line() const { return change.after; }
};

/// Weight of one function that the compiler took before a change, and does not take after it.
struct NewLoss {
    /// As in `FunctionMatch`.
    Name name;
    Guid guid = 0;
    State state = State::Stale;
    Name cause;
    std::uint64_t weight = 0;
    /// The part of it that repair wins back.
    std::uint64_t recovered = 0;
    /// That of `edit`, or else where the function starts. `line` is 0 if neither is known.
    std::string file;
    std::uint32_t line = 0;
    /// The changed lines of the function and of what is inlined into it; failing those, of macros that it
    /// uses.
    std::vector<CulpritLine> culprits;
    /// The likeliest of them.
    std::optional<ChangedLine> edit;
};

struct NewLosses {
    /// Costliest first.
    std::vector<NewLoss> functions;
    std::uint64_t weight = 0;
    std::uint64_t recovered = 0;
    /// The reverse: weight that the compiler takes only after the change.
    std::uint64_t regained = 0;
};

/// Both are matches of one layer of one profile.
NewLosses newLosses(const Match& before, const Match& after, SourceChanges& changes);

} // namespace pgolens
