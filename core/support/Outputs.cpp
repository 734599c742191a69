#include "core/support/Outputs.h"

#include "core/support/Files.h"
#include "core/support/Leftovers.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>

#include <filesystem>
#include <map>
#include <set>
#include <unistd.h>

namespace pgolens {
namespace {

namespace fs = llvm::sys::fs;

Error cannotWrite(llvm::StringRef path, std::error_code failure) {
    return failure ? fileProblem(path, "cannot write it: " + failure.message()) : Error::success();
}

Error isAnInput(llvm::StringRef path) {
    return fileProblem(path, "this is an input, and inputs are never changed; choose another output");
}

/// Files by their identity, which no spelling or link changes.
class FileSet {
public:
    void add(llvm::ArrayRef<std::string> paths) {
        const std::scoped_lock lock(mutex_);
        for (const std::string& path : paths)
            if (fs::UniqueID id; seen_.insert(path).second && !fs::getUniqueID(path, id))
                files_[id] = path;
    }

    bool contains(llvm::StringRef path) {
        fs::UniqueID id;
        if (fs::getUniqueID(path, id))
            return false;
        const std::scoped_lock lock(mutex_);
        const auto found = files_.find(id);
        // A deleted file's identity may have gone to a new one.
        return found != files_.end() && fs::equivalent(found->second, path);
    }

private:
    std::mutex mutex_;
    llvm::StringSet<> seen_;
    std::map<fs::UniqueID, std::string> files_;
};

FileSet& protectedFiles() {
    static FileSet files;
    return files;
}

/// Renaming over a device or a pipe would replace it rather than write to it.
bool isStream(llvm::StringRef path) {
    return isStandardOutput(path) ||
           (fs::exists(path) && !fs::is_regular_file(path) && !fs::is_directory(path));
}

/// The file that writing to `path` makes or replaces. A link may lead to a file that does not exist yet.
Expected<std::string> targetOf(llvm::StringRef path) {
    if (path.empty())
        return problem("the output has no name");
    if (fs::is_directory(path))
        return fileProblem(path, "this is a folder, and a file is needed");
    if (protectedFiles().contains(path))
        return isAnInput(path);
    constexpr int mostLinks = 40; // As in Linux.
    std::filesystem::path target = absolutePath(path);
    for (int links = 0; links < mostLinks; ++links) {
        std::error_code isNoLink;
        const std::filesystem::path next = std::filesystem::read_symlink(target, isNoLink);
        if (isNoLink)
            return target.string();
        target = target.parent_path() / next;
    }
    return cannotWrite(path, std::make_error_code(std::errc::too_many_symbolic_link_levels));
}

/// Runs `write`, and turns a failure of the stream, such as a full disk, into an error.
Error writeTo(llvm::raw_fd_ostream& stream, llvm::StringRef path, OutputGroup::Writer write) {
    Error written = write(stream);
    if (&stream == &llvm::outs())
        stream.flush();
    else
        stream.close();
    const std::error_code failure = stream.error();
    // A stream that still holds an error aborts the process when it is destroyed.
    stream.clear_error();
    return written ? std::move(written) : cannotWrite(path, failure);
}

Error writeStream(llvm::StringRef path, OutputGroup::Writer write) {
    if (isStandardOutput(path))
        return writeTo(llvm::outs(), "standard output", write);
    std::error_code failure;
    llvm::raw_fd_ostream stream(path, failure, fs::CD_OpenExisting);
    return failure ? cannotWrite(path, failure) : writeTo(stream, path, write);
}

/// Not LLVM's TempFile, which takes a "%" in the folder's name for a part of its pattern.
std::string nameBeside(llvm::StringRef target) {
    return joinPath(llvm::sys::path::parent_path(target),
                    ".pgolens-" + llvm::Twine(llvm::sys::Process::GetRandomNumber()));
}

/// Opens a new file with the owner and the permissions of `target`, if that exists.
std::error_code openLike(const std::string& target, const std::string& temporary, int& descriptor) {
    fs::file_status old;
    const bool replaces = !fs::status(target, old);
    const std::scoped_lock lock(leftovers().mutex);
    if (const std::error_code failure =
            fs::openFileForWrite(temporary, descriptor, fs::CD_CreateNew, fs::OF_None,
                                 replaces ? fs::owner_read | fs::owner_write : fs::all_read | fs::all_write))
        return failure;
    leftovers().paths.insert(temporary);
    if (replaces) {
        // Only root may give a file away, and some file systems keep no permissions.
        if (fs::changeFileOwnership(descriptor, old.getUser(), old.getGroup()))
            std::ignore = fs::changeFileOwnership(descriptor, ::geteuid(), old.getGroup());
        std::ignore = fs::setPermissions(descriptor, old.permissions());
    }
    return {};
}

auto writerOf(llvm::StringRef content) {
    return [content](llvm::raw_ostream& out) -> Error {
        out << content;
        return Error::success();
    };
}

} // namespace

OutputGroup::~OutputGroup() {
    for (const File& file : files_)
        removeTemporary(file.temporary);
}

Error OutputGroup::add(llvm::StringRef path, Writer write) {
    if (isStream(path)) {
        Stream stream{path.str()};
        llvm::raw_string_ostream out(stream.content);
        if (Error error = write(out))
            return error;
        const std::scoped_lock lock(mutex_);
        streams_.push_back(std::move(stream));
        return Error::success();
    }
    Expected<std::string> target = targetOf(path);
    if (!target)
        return target.takeError();
    const std::string temporary = nameBeside(*target);
    int descriptor = -1;
    if (const std::error_code failure = openLike(*target, temporary, descriptor))
        return cannotWrite(path, failure);
    llvm::raw_fd_ostream stream(descriptor, /*shouldClose=*/true);
    if (Error error = writeTo(stream, path, write)) {
        removeTemporary(temporary);
        return error;
    }
    const std::scoped_lock lock(mutex_);
    files_.push_back({path.str(), std::move(*target), temporary});
    return Error::success();
}

Error OutputGroup::add(llvm::StringRef path, llvm::StringRef content) {
    return add(path, writerOf(content));
}

Error OutputGroup::commit() {
    // Streams go first, since they may well fail, and cannot be taken back.
    for (const Stream& stream : std::exchange(streams_, {}))
        if (Error error = writeStream(stream.path, writerOf(stream.content)))
            return error;

    // With this lock, a signal waits until all files are in place.
    const std::scoped_lock lock(leftovers().mutex);
    std::vector<std::pair<const File*, std::string>> replaced;
    std::error_code failure;
    for (const File& file : files_) {
        std::string earlier =
            &file != &files_.back() && fs::exists(file.target) ? nameBeside(file.target) : "";
        if (!earlier.empty() && fs::create_hard_link(file.target, earlier))
            failure = fs::copy_file(file.target, earlier);
        if (!failure)
            failure = fs::rename(file.temporary, file.target);
        replaced.emplace_back(&file, std::move(earlier));
        if (failure)
            break;
    }
    for (const auto& [file, earlier] : replaced) {
        if (failure && file != replaced.back().first)
            std::ignore = earlier.empty() ? fs::remove(file->target) : fs::rename(earlier, file->target);
        else if (!earlier.empty())
            std::ignore = fs::remove(earlier);
    }
    return failure ? cannotWrite(replaced.back().first->path, failure) : Error::success();
}

bool isStandardOutput(llvm::StringRef path) {
    fs::file_status ours;
    fs::file_status named;
    return path == "-" || (fs::is_symlink_file(path) && !fs::status(STDOUT_FILENO, ours) &&
                           !fs::status(path, named) && fs::equivalent(ours, named));
}

Error checkOutputs(llvm::ArrayRef<std::string> outputs, llvm::ArrayRef<std::string> inputs) {
    FileSet inputFiles;
    inputFiles.add(inputs);
    std::set<std::string> places;
    for (const std::string& output : outputs) {
        if (output.empty() || (isStream(output) && !isStandardOutput(output)))
            continue;
        if (inputFiles.contains(output))
            return isAnInput(output);
        llvm::SmallString<256> place("-");
        if (!isStandardOutput(output)) {
            Expected<std::string> target = targetOf(output);
            if (!target)
                return target.takeError();
            const llvm::StringRef folder = llvm::sys::path::parent_path(*target);
            if (const std::error_code failure = fs::access(folder, fs::AccessMode::Write))
                return cannotWrite(output, failure);
            std::ignore = fs::real_path(folder, place);
            llvm::sys::path::append(place, llvm::sys::path::filename(*target));
        }
        if (!places.emplace(place).second)
            return fileProblem(output, "two outputs cannot share one file");
    }
    return Error::success();
}

void protectInputs(llvm::ArrayRef<std::string> paths) {
    protectedFiles().add(paths);
}

Error writeFile(llvm::StringRef path, OutputGroup::Writer write) {
    // A stream gets its text as it comes, which may be much.
    if (isStream(path))
        return writeStream(path, write);
    OutputGroup group;
    if (Error error = group.add(path, write))
        return error;
    return group.commit();
}

Error writeFile(llvm::StringRef path, llvm::StringRef content) {
    return writeFile(path, writerOf(content));
}

Error checkNotAnInput(llvm::StringRef output, llvm::ArrayRef<std::string> inputs) {
    const auto isOutput = [output](const std::string& input) { return fs::equivalent(output, input); };
    return llvm::any_of(inputs, isOutput) ? isAnInput(output) : Error::success();
}

} // namespace pgolens
