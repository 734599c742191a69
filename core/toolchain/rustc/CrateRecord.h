#pragma once

#include "core/support/Problem.h"
#include "core/toolchain/Words.h"

namespace pgolens {

/// What the wrapper saw of one run of rustc. It lies in a folder of its own, with the bitcode of the crate's
/// codegen units.
struct CrateRecord {
    /// As cargo gave it.
    Words command;
    /// The package's version.
    std::string version;
    /// For a path dependency outside the workspace, its folder, which is part of its symbols' hashes.
    std::string place;
    /// The files that it wrote, and those of the crates that it uses. Absolute.
    Words outputs;
    Words dependencies;
    /// The names of the bitcode files.
    Words units;
};

Expected<CrateRecord> readCrateRecord(llvm::StringRef folder);
Error writeCrateRecord(const CrateRecord& record, llvm::StringRef folder);

} // namespace pgolens
