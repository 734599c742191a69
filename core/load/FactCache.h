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
    /// Whoever stores them sees to their checksum.
    std::string facts;
};

std::string encodeCacheEntry(const CacheEntry& entry);
std::optional<CacheEntry> decodeCacheEntry(llvm::StringRef bytes);

/// What is made from units, in the user's cache folder. One object serves one load, from any thread, and
/// reads each file once. A cache that cannot be read or written only costs time, so nothing here fails.
class FactCache {
public:
    /// With a `subject`, the entries hold something else that is made from units, and are kept apart from
    /// those of any other subject.
    explicit FactCache(llvm::StringRef subject = {});

    /// `file` is set to the one that holds the entry.
    std::optional<CacheEntry> find(const UnitSource& source, Stage stage, std::string* file = nullptr);
    /// `dependencies` are the files besides `source.path` that the facts were made from, and `unit` is their
    /// name. Returns the file that holds the entry; empty if it was not stored.
    std::string store(const UnitSource& source, Stage stage, Name unit, std::vector<std::string> dependencies,
                      std::string facts);
    /// Gives an entry other facts, if the hash of its own is still the `expected` one.
    static void replace(const std::string& file, std::uint64_t expected, std::string facts);
    /// Where bytes that several entries refer to are kept; empty without a cache folder.
    std::string sharedFile(std::uint64_t digest) const;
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
