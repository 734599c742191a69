#pragma once

#include "core/program/Unit.h"
#include "score/WorkFolder.h"

namespace pgolens::bench {

struct BuildOptions {
    /// Globs over the units that are no part of the program.
    Words exclude;
    Words linkFlags;
    unsigned jobs = 0;
};

/// One revision of a program: the units of a compile database, which link to one executable.
///
/// Profiles know a static function by its file's name in the compile command. So each source is named
/// relative to its command's folder, and two checkouts give the same names, as one checkout does over time.
class Checkout {
public:
    Checkout(const WorkFolder& work, const std::string& database, BuildOptions options);

    /// The path of the program, built with `flags` after each command's own.
    std::string build(const Words& flags) const;
    /// The path of a compile database of that build.
    std::string database(const Words& flags) const;
    /// The source files, as the commands name them.
    const Words& sourceNames() const { return sourceNames_; }

private:
    std::string digestOfSources() const;
    Words commandsWith(const Words& flags) const;

    const WorkFolder& work_;
    BuildOptions options_;
    std::vector<UnitSource> units_;
    Words sourceNames_;
    std::string sourceDigest_;
};

} // namespace pgolens::bench
