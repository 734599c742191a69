#include "core/support/Files.h"

#include "core/support/Leftovers.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <cstdlib>

namespace pgolens {
namespace fs = llvm::sys::fs;
namespace {

Expected<std::unique_ptr<llvm::MemoryBuffer>> readBytes(const llvm::Twine& path, bool asCopy) {
    if (fs::is_directory(path))
        return fileProblem(path, "this is a folder, and a file is needed");
    auto buffer = llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/true,
                                              /*IsVolatile=*/asCopy);
    if (!buffer)
        return fileProblem(path, "cannot read it: " + buffer.getError().message());
    return std::move(*buffer);
}

} // namespace

Expected<std::unique_ptr<llvm::MemoryBuffer>> readFile(const llvm::Twine& path) {
    return readBytes(path, /*asCopy=*/false);
}

Expected<std::unique_ptr<llvm::MemoryBuffer>> readFileCopy(const llvm::Twine& path) {
    return readBytes(path, /*asCopy=*/true);
}

std::string normalizeText(llvm::StringRef text) {
    text.consume_front("\xEF\xBB\xBF");
    std::string clean;
    clean.reserve(text.size() + 1);
    while (!text.empty()) {
        const auto [line, rest] = text.split('\n');
        clean.append(line.rtrim('\r')).push_back('\n');
        text = rest;
    }
    return clean;
}

std::string absolutePath(llvm::StringRef path, llvm::StringRef base) {
    llvm::SmallString<256> result(llvm::sys::path::is_absolute(path) ? path.str() : joinPath(base, path));
    // Fails only when the working folder is gone; the path then stays relative.
    std::ignore = fs::make_absolute(result);
    llvm::sys::path::remove_dots(result);
    return std::string(result);
}

std::string joinPath(llvm::StringRef folder, const llvm::Twine& name) {
    llvm::SmallString<256> result(folder);
    llvm::sys::path::append(result, name);
    return std::string(result);
}

std::string installedPath(llvm::StringRef relative) {
    static const std::string program = fs::getMainExecutable("", nullptr);
    llvm::StringRef prefix = llvm::sys::path::parent_path(program);
    // The helper programs lie one folder deeper than the others.
    if (!prefix.consume_back("libexec/pgolens"))
        prefix = llvm::sys::path::parent_path(prefix);
    return joinPath(prefix, relative);
}

Expected<TemporaryFolder> TemporaryFolder::create() {
    llvm::SmallString<128> parent;
    llvm::sys::path::system_temp_directory(/*erasedOnReboot=*/true, parent);
    // Not LLVM's createUniqueDirectory, which takes a "%" in TMPDIR for a part of its pattern.
    std::string path = absolutePath("pgolens-XXXXXX", parent);
    const std::scoped_lock lock(leftovers().mutex);
    if (!::mkdtemp(path.data()))
        return problem("cannot make a temporary folder (TMPDIR chooses its place): " +
                       llvm::errnoAsErrorCode().message());
    leftovers().paths.insert(path);
    return TemporaryFolder(std::move(path));
}

TemporaryFolder::~TemporaryFolder() {
    if (!path_.empty())
        removeTemporary(path_);
}

} // namespace pgolens
