#pragma once

#include "core/correspond/Likeness.h"
#include "core/support/GuidMap.h"
#include "core/support/Job.h"

namespace pgolens {

struct Rename {
    const SourceFunction* after = nullptr;
    double confidence = 0;
    std::string evidence;
};

/// Pairs the functions that vanished between two revisions with those that appeared, each at most once. An
/// equal name counts as a pair unless the bodies show that it misleads.
class Renames {
public:
    /// Both graphs must outlive this. `isBeforeComplete` says that `before` came from code: a profile lacks
    /// the functions that were never sampled, so "appeared" then means much less.
    Renames(const SourceGraph& before, const SourceGraph& after, bool isBeforeComplete, const Job& job);

    /// Null unless the function was renamed.
    const Rename* find(Guid before) const;
    /// Today's GUID of an old function: its own, unless it was renamed. If another function has taken its
    /// name and it has no new one, a GUID that no function has.
    Guid current(Guid before) const;
    /// The reverse.
    Guid trained(Guid today) const;
    /// Whether one of today's functions was not in the trained code, under any name.
    bool isNew(Guid today) const { return !before_.find(trained(today)); }
    /// Whether today's function of this name is not the trained function of that name.
    bool isMisleading(Guid name) const { return misleading_.contains(name); }
    bool hasMisleadingNames() const { return !misleading_.empty(); }
    /// How alike any two functions are, given the pairs that are known.
    Likeness compare(const SourceFunction& before, const SourceFunction& after) const;
    /// Today's functions that `before` may have become, likeliest first.
    std::vector<Rename> candidates(const SourceFunction& before, std::size_t limit) const;

private:
    class Search;
    void addCallGraph(Likeness& likeness, const SourceFunction& before, const SourceFunction& after) const;

    const SourceGraph& before_;
    const SourceGraph& after_;
    bool isBeforeComplete_;
    GuidMap<Rename> renames_;
    /// From the new GUIDs of renamed functions to the old.
    GuidMap<Guid> newNames_;
    GuidSet misleading_;
};

} // namespace pgolens
