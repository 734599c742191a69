#include "core/load/FactCache.h"

#include "core/program/Overlay.h"
#include "core/program/UnitSourceJson.h"
#include "core/support/Files.h"
#include "core/support/Version.h"
#include "core/toolchain/Programs.h"
#include "core/toolchain/Toolchain.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/xxhash.h>

namespace pgolens {
namespace {

namespace endian = llvm::support::endian;
namespace fs = llvm::sys::fs;

constexpr llvm::StringLiteral magic = "PGOFACT1";
/// LLVM's pruning touches only files whose names start so.
constexpr llvm::StringLiteral prunedPrefix = "llvmcache-";
constexpr std::uint64_t defaultLimitInMiB = 5 * 1024;

/// One source file and command may meet other headers in each revision, and a run may read several revisions.
constexpr unsigned mostVariants = 8;

std::string variantPath(const std::string& entry, unsigned variant) {
    return variant == 0 ? entry : entry + '-' + std::to_string(variant);
}

std::string wideDigest(llvm::StringRef bytes) {
    const llvm::XXH128_hash_t hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(bytes));
    return llvm::utohexstr(hash.high64, /*LowerCase=*/true, 16) +
           llvm::utohexstr(hash.low64, /*LowerCase=*/true, 16);
}

bool changedSince(const std::string& path, llvm::sys::TimePoint<> start) {
    fs::file_status status;
    // A date in the future comes from another machine's clock, not from an edit.
    return !fs::status(path, status) && status.getLastModificationTime() >= start &&
           status.getLastModificationTime() <= std::chrono::system_clock::now();
}

/// `searched` has all places at which each source was looked for.
bool lacksASource(llvm::ArrayRef<std::string> searched) {
    std::map<llvm::StringRef, bool> isFound;
    for (const std::string& place : searched)
        isFound[llvm::sys::path::filename(place)] |= fs::exists(place);
    return llvm::is_contained(llvm::make_second_range(isFound), false);
}

std::optional<CacheEntry> readEntry(const std::string& path) {
    const auto file = llvm::MemoryBuffer::getFile(path);
    return file ? decodeCacheEntry((*file)->getBuffer()) : std::nullopt;
}

} // namespace

std::string encodeCacheEntry(const CacheEntry& entry) {
    std::string bytes = magic.str() + std::string(sizeof(entry.digest), '\0');
    endian::write64le(&bytes[magic.size()], entry.digest);
    for (const std::string& path : entry.dependencies)
        bytes.append(path).push_back('\0');
    return bytes + '\0' + entry.facts;
}

std::optional<CacheEntry> decodeCacheEntry(llvm::StringRef bytes) {
    CacheEntry entry;
    if (!bytes.consume_front(magic) || bytes.size() < sizeof(entry.digest))
        return std::nullopt;
    entry.digest = endian::read64le(bytes.data());
    bytes = bytes.drop_front(sizeof(entry.digest));
    while (!bytes.empty() && bytes.front() != '\0') {
        const auto [path, rest] = bytes.split('\0');
        entry.dependencies.push_back(path.str());
        bytes = rest;
    }
    if (bytes.empty())
        return std::nullopt;
    entry.facts = bytes.drop_front().str();
    return entry;
}

FactCache::FactCache(llvm::StringRef subject) : start_(std::chrono::system_clock::now()) {
    if (llvm::SmallString<256> folder; llvm::sys::path::cache_directory(folder))
        folder_ = joinPath(folder, "pgolens/facts");
    tool_ = version().str() + " " LLVM_VERSION_STRING " " +
            identityOfProgram(installedPath("libexec/pgolens/pgolens-worker")) + subject.str();
}

std::optional<CacheEntry> FactCache::find(const UnitSource& source, Stage stage, std::string* file) {
    for (const bool isTiedToPath : {false, true}) {
        if (!isTiedToPath && source.driver != Driver::None)
            continue;
        const std::string path = entryPath(source, stage, isTiedToPath);
        for (unsigned variant = 0; variant < mostVariants; ++variant) {
            std::optional<CacheEntry> entry = readEntry(variantPath(path, variant));
            if (!entry || entry->digest != digestOf(entry->dependencies, source.overlay.get()))
                continue;
            if (file)
                *file = variantPath(path, variant);
            return entry;
        }
    }
    return std::nullopt;
}

std::string FactCache::store(const UnitSource& source, Stage stage, Name unit,
                             std::vector<std::string> dependencies, std::string facts) {
    const std::uint64_t digest = digestOf(dependencies, source.overlay.get());
    // IR gives the same facts wherever it lies, unless it names no source file and so goes by its own path,
    // or a source was missing that a copy of it may have beside it.
    std::string path =
        entryPath(source, stage,
                  source.driver != Driver::None || unit.text() == source.path || lacksASource(dependencies));
    // After an edit during the run, nobody knows which content the facts came from.
    const auto isEdited = [&](const std::string& file) {
        return changedSince(locate(source.overlay.get(), file), start_);
    };
    if (path.empty() || isEdited(source.path) || std::ranges::any_of(dependencies, isEdited) ||
        fs::create_directories(folder_))
        return {};
    // The latest goes first. It takes the place of a damaged entry, and of its own twin from a parallel run.
    const std::optional<CacheEntry> first = readEntry(path);
    if (first && first->digest != digest)
        for (unsigned variant = mostVariants - 1; variant > 0; --variant)
            std::ignore = fs::rename(variantPath(path, variant - 1), variantPath(path, variant));
    llvm::consumeError(
        writeFile(path, encodeCacheEntry({std::move(dependencies), digest, std::move(facts)})));
    return path;
}

void FactCache::replace(const std::string& file, std::uint64_t expected, std::string facts) {
    std::optional<CacheEntry> entry = readEntry(file);
    if (!entry || llvm::xxh3_64bits(entry->facts) != expected)
        return;
    entry->facts = std::move(facts);
    llvm::consumeError(writeFile(file, encodeCacheEntry(*entry)));
}

std::string FactCache::sharedFile(std::uint64_t digest) const {
    return folder_.empty() ? "" : joinPath(folder_, prunedPrefix + "pack-" + llvm::utohexstr(digest));
}

void FactCache::prune() const {
    std::uint64_t limit = defaultLimitInMiB;
    llvm::to_integer(llvm::sys::Process::GetEnv("PGOLENS_CACHE_MIB").value_or(""), limit, 10);
    llvm::CachePruningPolicy policy;
    policy.Interval = std::chrono::seconds(0);
    policy.Expiration = std::chrono::days(30);
    policy.MaxSizeBytes = std::max<std::uint64_t>(llvm::SaturatingMultiply<std::uint64_t>(limit, 1 << 20), 1);
    llvm::pruneCache(folder_, policy);
}

std::string FactCache::entryPath(UnitSource source, Stage stage, bool isTiedToPath) {
    if (folder_.empty())
        return {};
    const std::string compiler = toolchainOf(source.driver).identityOf(source);
    const std::string content = digestOf(source.path, source.overlay.get());
    // What it changes shows in the digests.
    source.overlay = nullptr;
    if (!isTiedToPath)
        source.path.clear();
    // The file is temporary, and its digest stands for it.
    source.appliedProfile.clear();
    const std::string key =
        llvm::formatv("{0}\n{1}\n{2}\n{3}\n{4}", tool_, stageName(stage), toJson(source), compiler, content);
    return joinPath(folder_, prunedPrefix + wideDigest(key));
}

std::string FactCache::digestOf(const std::string& path, const Overlay* overlay) {
    {
        const std::scoped_lock lock(mutex_);
        if (const auto found = digests_[overlay].find(path); found != digests_[overlay].end())
            return found->second;
    }
    std::string digest = "missing";
    if (const std::string content = locate(overlay, path); fs::is_regular_file(content))
        if (const auto file =
                llvm::MemoryBuffer::getFile(content, /*IsText=*/false, /*RequiresNullTerminator=*/false))
            digest = wideDigest((*file)->getBuffer());
    const std::scoped_lock lock(mutex_);
    return digests_[overlay].try_emplace(path, std::move(digest)).first->second;
}

std::uint64_t FactCache::digestOf(llvm::ArrayRef<std::string> paths, const Overlay* overlay) {
    std::string digests;
    for (const std::string& path : paths)
        digests.append(path).append(digestOf(path, overlay));
    return llvm::xxh3_64bits(digests);
}

} // namespace pgolens
