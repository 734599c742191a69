#pragma once

#include "core/git/LineChanges.h"
#include "core/program/Overlay.h"
#include "core/support/Name.h"

#include <map>
#include <set>

namespace pgolens {

/// How the files of two revisions differ. Files go by their path below the checkout's root.
class SourceChanges {
public:
    /// A null `after` stands for the files on disk.
    SourceChanges(const Overlay& before, const Overlay* after, const Job& job);

    /// The checkout's file that debug information or a compiler means; empty if it is none of the checkout's.
    std::string fileOf(Name file, Name directory) const;
    /// Empty for a file that has not changed.
    const std::vector<ChangedLine>& linesOf(const std::string& file);
    /// If `from` has gone and `to` is new, `to` is from now on compared with `from`. Returns whether that is
    /// so.
    bool noteRename(const std::string& from, const std::string& to);
    /// The text of a file in the later revision.
    std::string textOf(const std::string& file) const;
    /// The changed files that say how the code is compiled.
    std::vector<std::string> buildFiles();

private:
    const Overlay& before_;
    const Overlay* after_;
    const Job& job_;
    /// A few of these may only have a newer date.
    std::set<std::string> changed_;
    std::map<std::string, std::vector<ChangedLine>> lines_;
};

} // namespace pgolens
