#pragma once

#include "core/git/Repository.h"
#include "core/support/Job.h"
#include "core/support/Problem.h"

#include <cstdint>
#include <string>
#include <vector>

namespace pgolens {

struct LineHistory {
    /// Oldest first.
    std::vector<Commit> commits;
    /// The lines also differ from HEAD.
    bool isUncommitted = false;
};

/// What has added, changed or removed a line between `first` and `last` of a file on disk since the commit
/// `since`, which is a hash.
Expected<LineHistory> historyOfLines(const std::string& path, std::uint32_t first, std::uint32_t last,
                                     const std::string& since, const Job& job);

} // namespace pgolens
