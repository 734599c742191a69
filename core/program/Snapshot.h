#pragma once

#include "core/program/storage/Pack.h"

#include <llvm/Support/raw_ostream.h>

#include <map>
#include <set>

namespace pgolens {

/// The content of a .pgosnap file.
struct Snapshot {
    /// A stage may be there without units.
    std::map<Stage, Units> units;
    std::set<std::string> profileDigests;
};

/// Whether a file that starts with these bytes is a snapshot, if perhaps a damaged one.
bool isSnapshot(llvm::StringRef bytes);

/// A snapshot of which only the index has been read.
class SnapshotFile {
public:
    /// Maps the file.
    static Expected<SnapshotFile> open(const std::string& path);
    static Expected<SnapshotFile> parse(std::shared_ptr<const llvm::MemoryBuffer> file, std::string path);

    const std::string& path() const { return path_; }
    const std::set<Stage>& stages() const { return stages_; }
    const std::set<std::string>& profileDigests() const { return profileDigests_; }

    /// Those whose names `takes` accepts. Their bodies may be left in the file; see `decodeBodies`.
    Expected<std::vector<Unit>> unitsAt(Stage stage, const Job& job,
                                        llvm::function_ref<bool(llvm::StringRef)> takes = {}) const;

private:
    /// The pack of a stage. In version 1, a single unit.
    struct Section {
        Stage stage = Stage::Instr;
        llvm::StringRef bytes;
        /// Only in version 1.
        llvm::StringRef name;
        llvm::StringRef commit;
    };

    Error readIndex(llvm::StringRef bytes, llvm::StringRef sections);
    Expected<std::vector<Unit>> unitsIn(llvm::ArrayRef<Section> sections, const Job& job) const;

    std::shared_ptr<const llvm::MemoryBuffer> file_;
    std::string path_;
    std::uint32_t version_ = 0;
    std::set<Stage> stages_;
    std::set<std::string> profileDigests_;
    std::vector<Section> sections_;
};

/// Sorts units by name and facts, and drops repeats. Of equal facts, one commit is kept whatever the order.
void sortUnits(Units& units);

/// The bytes depend neither on the order of the units nor on repeats among them.
void writeSnapshot(const Snapshot& snapshot, llvm::raw_ostream& out, const Job& job);
Error writeSnapshot(const Snapshot& snapshot, const std::string& path, const Job& job);

} // namespace pgolens
