#pragma once

#include "core/correspond/Likeness.h"
#include "core/support/Job.h"

#include <unordered_set>

namespace pgolens {

struct Rename {
    const Outline* after = nullptr;
    double confidence = 0;
    std::string evidence;
};

/// Pairs the functions that vanished between two revisions with those that appeared, each at most once.
class Renames {
public:
    /// Both outlines must outlive this. `isBeforeComplete` says that `before` came from code: a profile lacks
    /// the functions that were never sampled, so "appeared" then means much less.
    Renames(const Outlines& before, const Outlines& after, bool isBeforeComplete, const Job& job);

    /// Null unless the function was renamed.
    const Rename* find(Guid before) const;
    /// Today's GUID of an old function: its own, unless it was renamed.
    Guid current(Guid before) const;
    /// Whether one of today's functions was not in the trained code, under any name.
    bool isNew(Guid today) const { return !before_.find(today) && !newNames_.contains(today); }
    /// How alike any two functions are, given the pairs that are known.
    Likeness compare(const Outline& before, const Outline& after) const;
    /// Today's functions that `before` may have become, likeliest first.
    std::vector<Rename> candidates(const Outline& before, std::size_t limit) const;

private:
    class Search;
    void addCallGraph(Likeness& likeness, const Outline& before, const Outline& after) const;

    const Outlines& before_;
    const Outlines& after_;
    bool isBeforeComplete_;
    std::unordered_map<Guid, Rename> renames_;
    std::unordered_set<Guid> newNames_;
};

} // namespace pgolens
