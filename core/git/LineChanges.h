#pragma once

#include "core/support/Job.h"
#include "core/support/Problem.h"

#include <cstdint>
#include <string>
#include <vector>

namespace pgolens {

/// A line that an edit added or removed.
struct ChangedLine {
    bool isAdded = false;
    /// Its number in each version. In the version that lacks it, that of the line where it would stand.
    std::uint32_t before = 0;
    std::uint32_t after = 0;
    std::string text;
};

/// The lines in which two files differ, as git finds them. A file that does not exist counts as empty.
Expected<std::vector<ChangedLine>> changedLines(const std::string& before, const std::string& after,
                                                const Job& job);

} // namespace pgolens
