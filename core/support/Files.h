#pragma once

#include "core/support/Problem.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>

#include <memory>
#include <string>
#include <utility>

namespace pgolens {

/// The bytes of a file, mapped where that pays, with a terminating zero.
Expected<std::unique_ptr<llvm::MemoryBuffer>> readFile(const llvm::Twine& path);

/// The same, never mapped: for bytes that are still used while another program may shorten the file.
Expected<std::unique_ptr<llvm::MemoryBuffer>> readFileCopy(const llvm::Twine& path);

/// `text` without a UTF-8 byte-order mark, with Unix line ends, and with a final newline.
std::string normalizeText(llvm::StringRef text);

/// Replaces `path` with what `write` produces, whole or not at all. "-" is the standard output.
Error writeFile(llvm::StringRef path, llvm::function_ref<Error(llvm::raw_ostream&)> write);
Error writeFile(llvm::StringRef path, llvm::StringRef content);

/// Fails if `output` is one of `inputs`, however either is spelled.
Error checkNotAnInput(llvm::StringRef output, llvm::ArrayRef<std::string> inputs);

/// `path` made absolute against `base` (by default the working folder), without "." parts.
std::string absolutePath(llvm::StringRef path, llvm::StringRef base = {});

std::string joinPath(llvm::StringRef folder, const llvm::Twine& name);

/// A file or folder of the installed (or built) tree, given relative to its prefix.
std::string installedPath(llvm::StringRef relative);

/// A private folder that is removed with all that it holds.
class TemporaryFolder {
public:
    static Expected<TemporaryFolder> create();
    TemporaryFolder(TemporaryFolder&& other) noexcept : path_(std::exchange(other.path_, {})) {}
    TemporaryFolder& operator=(TemporaryFolder&&) = delete;
    ~TemporaryFolder();

    const std::string& path() const { return path_; }
    std::string file(const llvm::Twine& name) const { return joinPath(path_, name); }

private:
    explicit TemporaryFolder(std::string path) : path_(std::move(path)) {}
    std::string path_;
};

} // namespace pgolens
