#pragma once

#include "core/program/Unit.h"

#include <llvm/Support/Chrono.h>

#include <map>
#include <mutex>
#include <optional>
#include <unordered_map>

namespace pgolens {

struct CacheEntry {
    /// The files that the facts were made from, and one digest of all their contents.
    std::vector<std::string> dependencies;
    std::uint64_t digest = 0;
    /// What `packUnit` made; it has a checksum of its own.
    std::string facts;
};

std::string encodeCacheEntry(const CacheEntry& entry);
std::optional<CacheEntry> decodeCacheEntry(llvm::StringRef bytes);

/// The packed facts of units, in the user's cache folder. One object serves one load, from any thread, and
/// reads each file once. A cache that cannot be read or written only costs time, so nothing here fails.
class FactCache {
public:
    /// With a `subject`, the entries hold something else that is made from units, and are kept apart from
    /// those of any other subject.
    explicit FactCache(llvm::StringRef subject = {});

    std::optional<CacheEntry> find(const UnitSource& source, Stage stage);
    /// `dependencies` are the files besides `source.path` that the facts were made from, and `unit` is their
    /// name.
    void store(const UnitSource& source, Stage stage, Name unit, std::vector<std::string> dependencies,
               std::string facts);
    /// Removes the entries used least recently until the rest fit the size limit.
    void prune() const;

private:
    std::string entryPath(UnitSource source, Stage stage, bool isTiedToPath);
    std::string digestOf(const std::string& path, const Overlay* overlay);
    std::uint64_t digestOf(llvm::ArrayRef<std::string> paths, const Overlay* overlay);

    /// Empty if the user has no cache folder.
    std::string folder_;
    /// What every key has: this build of pgolens, and the subject.
    std::string tool_;
    llvm::sys::TimePoint<> start_;
    std::mutex mutex_;
    std::map<const Overlay*, std::unordered_map<std::string, std::string>> digests_;
};

} // namespace pgolens
