#pragma once

#include "core/git/Repository.h"
#include "core/support/Files.h"

#include <memory>

namespace pgolens {

/// Temporary files with the content of git's blobs. Each version of a file is written once, so two revisions
/// agree on a file exactly if they find it in the same place.
class BlobStore {
public:
    static Expected<BlobStore> create();

    Error add(const Tree& files, const Job& job) const;
    /// It has the file's own name. Equal files of two paths stay apart, as `#pragma once` needs.
    std::string fileOf(const std::string& path, const Blob& blob) const {
        return folder_->file(blob.id + '/' + path);
    }
    /// The files last as long as this does.
    std::shared_ptr<const void> storage() const { return folder_; }

private:
    explicit BlobStore(TemporaryFolder folder)
        : folder_(std::make_shared<TemporaryFolder>(std::move(folder))) {}

    std::shared_ptr<TemporaryFolder> folder_;
};

/// Writes a file, and any folder above it that is missing.
Error writeWithFolders(const std::string& path, llvm::StringRef content);

} // namespace pgolens
