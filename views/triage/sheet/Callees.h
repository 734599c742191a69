#pragma once

#include "core/diagnose/InlinedChanges.h"
#include "core/jobs/Analysis.h"
#include "views/triage/sheet/Sides.h"

#include <QString>

#include <optional>
#include <set>
#include <vector>

namespace pgolens {

/// A changed function that is inlined into the one on show.
struct ChangedCallee {
    QString name;
    /// "edited"
    QString change;
    /// The lines of the caller at which it is inlined.
    Sides<std::set<std::uint32_t>> lines;
    /// Set where its code is part of the caller's.
    std::optional<InlinedChange> inlined;
    /// Set where the profile keeps its samples apart, so that it has a proposal of its own.
    FunctionId function;
};

/// `comparison` is that of the proposal. Not for the UI thread.
std::vector<ChangedCallee> findChangedCallees(const Analysis& analysis, const Proposal& proposal,
                                              const Comparison& comparison);

/// Gives each part its position in the callee, and none if it has no code of the callee.
void moveIntoCallee(Comparison& comparison, const Proposal& proposal, const InlinedChange& callee);

} // namespace pgolens
