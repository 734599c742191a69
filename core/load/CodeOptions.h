#pragma once

#include <string>
#include <vector>

namespace pgolens {

/// How code is turned into facts.
struct CodeOptions {
    /// For bare IR; a compile command has its own.
    std::string optLevel = "2";
    bool asIs = false;
    std::vector<std::string> llvmOptions;
    /// Runs compile commands in place of their own compiler.
    std::string clang;
    /// Globs over the units' paths.
    std::vector<std::string> include;
    std::vector<std::string> exclude;
    bool useCache = true;
    /// Gives a compile command without debug information line tables, for the views. Counters do not depend
    /// on them; MemProf does.
    bool addsLineTables = true;
};

} // namespace pgolens
