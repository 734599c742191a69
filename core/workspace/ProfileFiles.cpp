#include "core/workspace/ProfileFiles.h"

#include "core/profile/format/FileFormat.h"
#include "core/profile/format/Indexed.h"
#include "core/profile/format/Transfer.h"
#include "core/support/Worker.h"

#include <llvm/Support/FileSystem.h>

namespace pgolens {
namespace {

struct OpenFile {
    std::string path;
    std::shared_ptr<const llvm::MemoryBuffer> content;
    FileFormat format = FileFormat::Indexed;
};

Expected<OpenFile> openFile(const std::string& path) {
    OpenFile file{path};
    // Records stay in this content, and llvm-profdata rewrites its output in place.
    if (Error error = readFileCopy(path).moveInto(file.content))
        return error;
    if (Error error = detectFormat(file.content->getBuffer(), path).moveInto(file.format))
        return error;
    return file;
}

/// The file's own path if another process can read it as it is; else `copy`, which is then written.
Expected<std::string> readableFile(const OpenFile& file, const std::string& copy) {
    const llvm::StringRef content = file.content->getBuffer();
    const std::string text = isText(file.format) ? cleanProfileText(content) : std::string();
    const llvm::StringRef clean = isText(file.format) ? llvm::StringRef(text) : content;
    // A pipe can be read only once, and a worker's request can only name a file in UTF-8.
    if ((!isText(file.format) || clean == content) && llvm::sys::fs::is_regular_file(file.path) &&
        !llvm::StringRef(file.path).starts_with("/dev/") && llvm::json::isUTF8(file.path))
        return file.path;
    if (Error error = writeFile(copy, clean))
        return error;
    return copy;
}

/// Adds the layer that only LLVM's readers can get from `file`.
Error readInWorker(const OpenFile& file, const ProfileOptions& options, Profile& profile, const Job& job) {
    Expected<TemporaryFolder> folder = TemporaryFolder::create();
    if (!folder)
        return folder.takeError();
    Expected<std::string> input = readableFile(file, folder->file("input"));
    if (!input)
        return input.takeError();
    const std::string output = folder->file("output");
    llvm::json::Object request{
        {"path", file.path}, {"input", *input}, {"binary", options.binary}, {"output", output}};
    if (Error error = runWorker({"read-profile", file.path, std::move(request)}, job).takeError())
        return error;

    if (holdsSamples(file.format))
        return readTransfer<SampleProfile>(output).moveInto(profile.sample);
    if (file.format != FileFormat::RawInstr && file.format != FileFormat::TextInstr)
        return readTransfer<MemProfile>(output).moveInto(profile.memory);
    std::shared_ptr<const llvm::MemoryBuffer> converted;
    if (Error error = readFile(output).moveInto(converted))
        return error;
    Expected<IndexedFile> indexed = readIndexed(std::move(converted), file.path);
    if (!indexed)
        return indexed.takeError();
    profile.instr = indexed->instr;
    return Error::success();
}

Error readLayers(const OpenFile& file, const ProfileOptions& options, Profile& profile, const Job& job) {
    profile.format = describeFormat(file.format);
    if (file.format != FileFormat::Indexed)
        return readInWorker(file, options, profile, job);
    Expected<IndexedFile> indexed = readIndexed(file.content, file.path);
    if (!indexed)
        return indexed.takeError();
    profile.instr = indexed->instr;
    profile.format += !indexed->instr       ? " MemProf"
                      : indexed->hasMemProf ? " instrumentation and MemProf"
                                            : " instrumentation";
    profile.format += ", version " + std::to_string(indexed->version);
    return indexed->hasMemProf ? readInWorker(file, options, profile, job) : Error::success();
}

/// Refuses what a format would silently turn into another profile.
Error checkFormatFits(const Profile& profile, const std::string& path, ProfileFormat format) {
    if (profile.sample && (profile.instr || profile.memory))
        return fileProblem(path, "no file can hold samples together with another kind of profile");
    if (format == ProfileFormat::Binary)
        return Error::success();
    if (profile.instr && profile.memory)
        return fileProblem(path,
                           "no text format holds both instrumentation and MemProf; leave out --text, or "
                           "choose one of them with --kind");
    if (profile.instr && profile.instr->entryOnly)
        return fileProblem(
            path, "the text format cannot mark a profile of function entries only; leave out --text");
    return Error::success();
}

/// Writes the layers to `folder`, and names them in `request`.
Error handOverLayers(const Profile& profile, ProfileFormat format, const TemporaryFolder& folder,
                     llvm::json::Object& request) {
    const auto fileFor = [&](llvm::StringLiteral layer) {
        request[layer] = folder.file(layer);
        return folder.file(layer);
    };
    if (profile.sample)
        return writeTransfer(*profile.sample, fileFor("sample"));
    if (profile.memory)
        if (Error error = writeTransfer(*profile.memory, fileFor("memory")))
            return error;
    if (!profile.instr)
        return Error::success();
    InstrProfile instr = *profile.instr;
    // LLVM's text writer finds the names of targets among the keys and the vtables, and lists neither.
    if (format == ProfileFormat::Text)
        llvm::append_range(instr.vtableNames, instr.knownNames);
    return writeFile(fileFor("instr"), writeIndexed(instr));
}

/// A name in `folder` that is still free.
std::string unusedFile(const TemporaryFolder& folder) {
    for (unsigned number = 1;; ++number)
        if (std::string path = folder.file("profile-" + llvm::Twine(number)); !llvm::sys::fs::exists(path))
            return path;
}

} // namespace

Expected<std::shared_ptr<const Profile>> loadProfile(const std::string& path, const ProfileOptions& options,
                                                     Job& job) {
    job.report({"Reading " + path});
    Expected<OpenFile> file = openFile(path);
    if (!file)
        return file.takeError();
    auto profile = std::make_shared<Profile>();
    profile->path = path;
    if (Error error = readLayers(*file, options, *profile, job))
        return error;
    if (options.kind && !llvm::is_contained(profile->kinds(), *options.kind))
        return fileProblem(path, "--kind " + kindName(*options.kind) + " does not fit: the file holds " +
                                     describeContent(*profile) + " (--kind " +
                                     kindName(profile->kinds().front()) + ")");
    return profile;
}

Error saveProfile(const Profile& profile, const std::string& path, ProfileFormat format, Job& job) {
    job.report({"Writing " + path});
    if (Error error = checkFormatFits(profile, path, format))
        return error;
    if (profile.instr && !profile.memory && format == ProfileFormat::Binary) {
        const std::string bytes = writeIndexed(*profile.instr);
        return job.isCancelled() ? job.checkCancelled() : writeFile(path, bytes);
    }

    Expected<TemporaryFolder> folder = TemporaryFolder::create();
    if (!folder)
        return folder.takeError();
    const std::string output = folder->file("output");
    llvm::json::Object request{{"path", path}, {"output", output}, {"text", format == ProfileFormat::Text}};
    if (Error error = handOverLayers(profile, format, *folder, request))
        return error;
    if (Error error = runWorker({"write-profile", path, std::move(request)}, job).takeError())
        return error;
    Expected<std::unique_ptr<llvm::MemoryBuffer>> written = readFile(output);
    if (!written)
        return written.takeError();
    return writeFile(path, (*written)->getBuffer());
}

Expected<std::string> fileForLoader(const Profile& profile, const TemporaryFolder& folder, Job& job) {
    const std::string copy = unusedFile(folder);
    if (llvm::sys::fs::is_regular_file(profile.path)) {
        Expected<OpenFile> file = openFile(profile.path);
        if (!file)
            return file.takeError();
        if (file->format == FileFormat::Indexed || holdsSamples(file->format))
            return readableFile(*file, copy);
    }
    if (Error error = saveProfile(profile, copy, ProfileFormat::Binary, job))
        return error;
    return copy;
}

} // namespace pgolens
