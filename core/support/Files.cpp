#include "core/support/Files.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>

namespace pgolens {
namespace fs = llvm::sys::fs;
namespace {

Error cannotWrite(llvm::StringRef path, const std::string& cause) {
    return fileProblem(path, "cannot write it: " + cause);
}

/// Runs `write`, and turns a failure of the stream, such as a full disk, into an error.
Error writeStream(llvm::raw_fd_ostream& stream, llvm::StringRef path,
                  llvm::function_ref<Error(llvm::raw_ostream&)> write) {
    Error written = write(stream);
    stream.flush();
    const std::error_code failure = stream.error();
    // A stream that still holds an error aborts the process when it is destroyed.
    stream.clear_error();
    if (written)
        return written;
    return failure ? cannotWrite(path, failure.message()) : Error::success();
}

Error openAndWrite(llvm::StringRef file, fs::CreationDisposition disposition, llvm::StringRef shownPath,
                   llvm::function_ref<Error(llvm::raw_ostream&)> write) {
    std::error_code failure;
    llvm::raw_fd_ostream stream(file, failure, disposition);
    return failure ? cannotWrite(shownPath, failure.message()) : writeStream(stream, shownPath, write);
}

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

Error writeFile(llvm::StringRef path, llvm::function_ref<Error(llvm::raw_ostream&)> write) {
    if (path == "-")
        return writeStream(llvm::outs(), "standard output", write);
    if (fs::is_directory(path))
        return fileProblem(path, "this is a folder, and a file is needed");
    // Renaming over a device or a pipe would replace it rather than write to it.
    if (fs::exists(path) && !fs::is_regular_file(path))
        return openAndWrite(path, fs::CD_OpenExisting, path, write);

    // Not LLVM's TempFile, which takes a "%" in the folder's name for a part of its pattern.
    const std::string temporary = joinPath(llvm::sys::path::parent_path(path),
                                           ".pgolens-" + llvm::Twine(llvm::sys::Process::GetRandomNumber()));
    const llvm::scope_exit cleanUp([&temporary] { std::ignore = fs::remove(temporary); });
    if (Error error = openAndWrite(temporary, fs::CD_CreateNew, path, write))
        return error;
    const std::error_code failure = fs::rename(temporary, path);
    return failure ? cannotWrite(path, failure.message()) : Error::success();
}

Error writeFile(llvm::StringRef path, llvm::StringRef content) {
    return writeFile(path, [content](llvm::raw_ostream& out) {
        out << content;
        return Error::success();
    });
}

Error checkWritable(llvm::StringRef path) {
    if (fs::is_directory(path))
        return fileProblem(path, "this is a folder, and a file is needed");
    if (path == "-" || (fs::exists(path) && !fs::is_regular_file(path)))
        return Error::success();
    const std::error_code failure =
        fs::access(llvm::sys::path::parent_path(absolutePath(path)), fs::AccessMode::Write);
    return failure ? cannotWrite(path, failure.message()) : Error::success();
}

Error checkNotAnInput(llvm::StringRef output, llvm::ArrayRef<std::string> inputs) {
    for (const std::string& input : inputs)
        if (fs::equivalent(output, input))
            return fileProblem(output,
                               "this is an input, and inputs are never changed; choose another output");
    return Error::success();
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
    return joinPath(llvm::sys::path::parent_path(llvm::sys::path::parent_path(program)), relative);
}

Expected<TemporaryFolder> TemporaryFolder::create() {
    llvm::SmallString<128> path;
    if (const std::error_code failure = fs::createUniqueDirectory("pgolens", path))
        return problem("cannot make a temporary folder (TMPDIR chooses its place): " + failure.message());
    return TemporaryFolder(absolutePath(path));
}

TemporaryFolder::~TemporaryFolder() {
    if (!path_.empty())
        std::ignore = fs::remove_directories(path_);
}

} // namespace pgolens
