#include "core/load/revision/BlobStore.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace pgolens {

Error writeWithFolders(const std::string& path, llvm::StringRef content) {
    // If this fails, so does the write, with the better message.
    std::ignore = llvm::sys::fs::create_directories(llvm::sys::path::parent_path(path));
    return writeFile(path, content);
}

Expected<BlobStore> BlobStore::create() {
    Expected<TemporaryFolder> folder = TemporaryFolder::create();
    if (!folder)
        return folder.takeError();
    return BlobStore(std::move(*folder));
}

Error BlobStore::add(const Tree& files, const Job& job) const {
    std::vector<Blob> blobs;
    std::vector<std::string> places;
    for (const auto& [path, blob] : files)
        if (std::string place = fileOf(path, blob); !llvm::sys::fs::exists(place)) {
            blobs.push_back(blob);
            places.push_back(std::move(place));
        }
    return Repository::read(
        blobs,
        [&](std::size_t index, llvm::StringRef content) { return writeWithFolders(places[index], content); },
        job);
}

} // namespace pgolens
