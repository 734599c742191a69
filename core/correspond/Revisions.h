#pragma once

#include "core/correspond/Decisions.h"
#include "core/correspond/Renames.h"
#include "core/match/Match.h"

namespace pgolens {

/// Today's place for a function of the trained code.
struct Destination {
    /// Null if there is none.
    const Outline* after = nullptr;
    double confidence = 0;
    /// Empty where the name is the same.
    std::string evidence;
};

/// The trained revision beside today's, function by function. Without a baseline the profile stands in for
/// it.
class Revisions {
public:
    Revisions(const Match& match, const Program* baseline, const Job& job);

    const Outlines& before() const { return before_; }
    const Outlines& after() const { return after_; }
    const Renames& renames() const { return renames_; }

    /// The function that the user picked, else the one of the same name, else the one it was renamed to.
    Destination destinationOf(Guid before, const Decision& decision) const;

private:
    Outlines before_;
    Outlines after_;
    Renames renames_;
};

} // namespace pgolens
