#pragma once

#include "core/match/Match.h"
#include "core/recover/Recovery.h"

#include <optional>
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

struct ProfileOptions {
    /// The layer to take from a file that has several.
    std::optional<ProfileKind> kind;
    /// The profiled program, for raw MemProf profiles and for the names of frames.
    std::string binary;
    std::string remapFile;
};

/// All that a user has open.
struct Inputs {
    std::vector<std::string> code;
    std::vector<std::string> profiles;
    /// Together, the code that was trained.
    std::vector<std::string> baselines;
    CodeOptions codeOptions;
    ProfileOptions profileOptions;
    /// Its `remapping` is read from `profileOptions.remapFile`.
    MatchOptions matchOptions;
    RecoveryOptions recoveryOptions;
};

} // namespace pgolens
