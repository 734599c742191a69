#include "core/load/BuildFolders.h"

#include "core/program/Overlay.h"
#include "core/toolchain/Programs.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

#include <map>
#include <mutex>

namespace pgolens {
namespace {

namespace fs = llvm::sys::fs;

/// Each may take gigabytes, and is only worth keeping for projects that are being worked on.
constexpr std::size_t mostKeptBuilds = 8;
/// Another process may still be reading a build of this age.
constexpr std::chrono::hours shortestStay(1);
constexpr llvm::StringLiteral useStamp = "last-used";

void prune(const std::string& root) {
    std::vector<std::pair<llvm::sys::TimePoint<>, std::string>> builds;
    std::error_code failure;
    for (fs::directory_iterator entry(root, failure), end; entry != end && !failure; entry.increment(failure))
        if (fs::file_status status; !fs::status(joinPath(entry->path(), useStamp), status))
            builds.emplace_back(status.getLastModificationTime(), entry->path());
    std::ranges::sort(builds, std::greater());
    for (const auto& [lastUse, folder] : llvm::drop_begin(builds, std::min(builds.size(), mostKeptBuilds)))
        if (std::chrono::system_clock::now() - lastUse > shortestStay)
            std::ignore = fs::remove_directories(folder);
}

/// Empty if the cache cannot be written.
std::string cachedFolder(const UnitSource& build) {
    llvm::SmallString<256> cache;
    if (!llvm::sys::path::cache_directory(cache))
        return {};
    const std::string root = joinPath(cache, "pgolens/builds");
    // The build tool does not notice that another pgolens would keep other files.
    // The copy of a revision's tree is in another place in each run.
    const std::string place = build.overlay ? build.overlay->root + '@' + build.overlay->commit : build.path;
    const std::string key = place + '\n' + llvm::join(build.command, "\n") + '\n' +
                            identityOfProgram(installedPath("libexec/pgolens/pgolens-rustc"));
    std::string folder = joinPath(root, llvm::utohexstr(llvm::xxh3_64bits(key), /*LowerCase=*/true));
    if (fs::create_directories(folder) || llvm::errorToBool(writeFile(joinPath(folder, useStamp), "")))
        return {};
    prune(root);
    return folder;
}

} // namespace

Expected<std::string> folderForBuild(const UnitSource& build, bool useCache) {
    // The commits of a history are built one after another in one folder, which no other process may use.
    const bool isStep = build.overlay && build.role != BuildRole::Training;
    if (std::string folder = useCache && !isStep ? cachedFolder(build) : ""; !folder.empty())
        return folder;
    static std::mutex mutex;
    static std::multimap<std::string, TemporaryFolder> folders;
    const std::scoped_lock lock(mutex);
    const std::string key = isStep ? build.overlay->root : "";
    if (const auto known = folders.find(key); isStep && known != folders.end())
        return known->second.path();
    Expected<TemporaryFolder> folder = TemporaryFolder::create();
    if (!folder)
        return folder.takeError();
    return folders.emplace(key, std::move(*folder))->second.path();
}

} // namespace pgolens
