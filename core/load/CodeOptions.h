#pragma once

#include "core/program/UnitSource.h"
#include "core/toolchain/CargoOptions.h"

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
    /// If not empty, only compile commands that hold this argument are taken.
    std::string onlyWith;
    bool useCache = true;
    /// Gives a compile command without debug information line tables, for the views. Counters do not depend
    /// on them; MemProf does.
    bool addsLineTables = true;
    CargoOptions cargo;
    /// Commands that configure the tree of a git revision.
    std::vector<std::string> configure;
    BuildRole role = BuildRole::Optimized;
    /// Leaves functions in their files until they are needed. Any use of one may then throw `DamagedInput`,
    /// and nobody may shorten those files, so this suits a short command and not a window.
    bool decodesOnDemand = false;
    /// Null for none.
    std::shared_ptr<class LoadWatcher> watcher;

    /// The options for a baseline, which is read as training did.
    CodeOptions forBaseline() const {
        CodeOptions options = *this;
        options.role = BuildRole::Training;
        options.watcher = nullptr;
        return options;
    }
};

} // namespace pgolens
