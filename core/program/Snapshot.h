#pragma once

#include "core/program/Unit.h"
#include "core/support/Problem.h"

#include <llvm/Support/raw_ostream.h>

#include <set>

namespace pgolens {

struct SnapshotEntry {
    Stage stage = Stage::Instr;
    /// `Unit::name`
    llvm::StringRef name;
    /// What `packUnit` made.
    llvm::StringRef facts;
    /// `Unit::commit`. Equal facts are one entry, whatever their commits.
    llvm::StringRef commit;

    bool operator==(const SnapshotEntry&) const = default;
    bool operator<(const SnapshotEntry& other) const {
        return std::tie(stage, name, facts) < std::tie(other.stage, other.name, other.facts);
    }
};

/// The content of a .pgosnap file. Its entries point into bytes that the caller keeps.
struct Snapshot {
    std::set<Stage> stages;
    std::set<std::string> profileDigests;
    std::vector<SnapshotEntry> entries;
};

/// Whether a file that starts with these bytes is a snapshot, if perhaps a damaged one.
bool isSnapshot(llvm::StringRef bytes);

/// Reads the index. The units are checked when they are unpacked.
Expected<Snapshot> parseSnapshot(llvm::StringRef bytes, llvm::StringRef path);

/// The bytes depend neither on the order of the entries nor on repeats among them.
void writeSnapshot(const Snapshot& snapshot, llvm::raw_ostream& out);

} // namespace pgolens
