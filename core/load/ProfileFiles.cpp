#include "core/load/ProfileFiles.h"

#include "core/formats/FileFormat.h"
#include "core/formats/Indexed.h"
#include "core/formats/Transfer.h"
#include "core/profile/ProfileText.h"
#include "core/support/Json.h"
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
    if (Error error = readFile(path).moveInto(file.content))
        return error;
    if (Error error = detectFormat(file.content->getBuffer(), path).moveInto(file.format))
        return error;
    // Records stay in this content, and llvm-profdata rewrites its output in place.
    if (file.format == FileFormat::Indexed &&
        file.content->getBufferKind() == llvm::MemoryBuffer::MemoryBuffer_MMap)
        if (Error error = readFileCopy(path).moveInto(file.content))
            return error;
    return file;
}

/// The file's own path if another process can read it as it is; else `copy`, which is then written.
Expected<std::string> readableFile(const OpenFile& file, const std::string& copy) {
    const llvm::StringRef content = file.content->getBuffer();
    const std::string text = isText(file.format) ? cleanProfileText(content) : std::string();
    const llvm::StringRef clean = isText(file.format) ? llvm::StringRef(text) : content;
    // A pipe can be read only once.
    if ((!isText(file.format) || clean == content) && llvm::sys::fs::is_regular_file(file.path) &&
        !llvm::StringRef(file.path).starts_with("/dev/"))
        return file.path;
    if (Error error = writeFile(copy, clean))
        return error;
    return copy;
}

struct Reading {
    OpenFile file;
    std::shared_ptr<Profile> profile;
};

Error takeLayer(const Reading& reading, const std::string& output) {
    Profile& profile = *reading.profile;
    if (holdsSamples(reading.file.format))
        return readTransfer<SampleProfile>(output).moveInto(profile.sample);
    if (!needsIndexing(reading.file.format))
        return readTransfer<MemProfile>(output).moveInto(profile.memory);
    std::shared_ptr<const llvm::MemoryBuffer> converted;
    if (Error error = readFile(output).moveInto(converted))
        return error;
    Expected<IndexedFile> indexed = readIndexed(std::move(converted), profile.path);
    if (!indexed)
        return indexed.takeError();
    profile.instr = indexed->instr;
    return Error::success();
}

/// Adds the layers that only LLVM's readers can get from the files. One bad file fails them all.
Error readInWorker(llvm::ArrayRef<Reading> readings, const ProfileOptions& options, const Job& job) {
    Expected<TemporaryFolder> folder = TemporaryFolder::create();
    if (!folder)
        return folder.takeError();
    const auto outputOf = [&](std::size_t index) { return folder->file("output-" + llvm::Twine(index)); };
    llvm::json::Array files;
    for (const auto [index, reading] : llvm::enumerate(readings)) {
        Expected<std::string> input = readableFile(reading.file, folder->file("input-" + llvm::Twine(index)));
        if (!input)
            return input.takeError();
        files.push_back(llvm::json::Object{{"path", escapeBytes(reading.file.path)},
                                           {"input", escapeBytes(*input)},
                                           {"output", escapeBytes(outputOf(index))}});
    }
    llvm::json::Object request{{"files", std::move(files)}, {"binary", escapeBytes(options.binary)}};
    if (Error error =
            runWorker({"read-profiles", readings.front().file.path, std::move(request)}, job).takeError())
        return error;
    for (const auto [index, reading] : llvm::enumerate(readings))
        if (Error error = takeLayer(reading, outputOf(index)))
            return error;
    return Error::success();
}

Expected<Reading> startReading(const std::string& path, Job& job) {
    job.report({"Reading " + path});
    Expected<OpenFile> file = openFile(path);
    if (!file)
        return file.takeError();
    return Reading{*file, std::make_shared<Profile>(Profile{path, describeFormat(file->format).str()})};
}

Error readLayers(const Reading& reading, const ProfileOptions& options, const Job& job) {
    Profile& profile = *reading.profile;
    // It was read together with others.
    if (profile.instr)
        return Error::success();
    if (reading.file.format != FileFormat::Indexed)
        return readInWorker(reading, options, job);
    Expected<IndexedFile> indexed = readIndexed(reading.file.content, profile.path);
    if (!indexed)
        return indexed.takeError();
    profile.instr = indexed->instr;
    profile.format += !indexed->instr       ? " MemProf"
                      : indexed->hasMemProf ? " instrumentation and MemProf"
                                            : " instrumentation";
    profile.indexVersion = indexed->version;
    profile.format += ", version " + std::to_string(indexed->version);
    return indexed->hasMemProf ? readInWorker(reading, options, job) : Error::success();
}

LoadedProfile finishReading(Expected<Reading> reading, const ProfileOptions& options, const Job& job) {
    if (!reading)
        return reading.takeError();
    if (Error error = readLayers(*reading, options, job))
        return error;
    const Profile& profile = *reading->profile;
    if (options.kind && !llvm::is_contained(profile.kinds(), *options.kind))
        return fileProblem(profile.path, "--kind " + kindName(*options.kind) +
                                             " does not fit: the file holds " + describeContent(profile) +
                                             " (--kind " + kindName(profile.kinds().front()) + ")");
    return reading->profile;
}

/// A name in `folder` that is still free.
std::string unusedFile(const TemporaryFolder& folder) {
    for (unsigned number = 1;; ++number)
        if (std::string path = folder.file("profile-" + llvm::Twine(number)); !llvm::sys::fs::exists(path))
            return path;
}

} // namespace

LoadedProfile loadProfile(const std::string& path, const ProfileOptions& options, Job& job) {
    return finishReading(startReading(path, job), options, job);
}

std::vector<LoadedProfile> loadProfiles(llvm::ArrayRef<std::string> paths, const ProfileOptions& options,
                                        Job& job) {
    std::vector<Expected<Reading>> readings;
    // The readers of the other formats leave flags behind in their process.
    std::vector<Reading> together;
    for (const std::string& path : paths)
        if (Expected<Reading>& reading = readings.emplace_back(startReading(path, job));
            reading && needsIndexing(reading->file.format))
            together.push_back(*reading);
    // After a failure each file is read by itself, which tells the bad one.
    if (together.size() > 1)
        llvm::consumeError(readInWorker(together, options, job));
    std::vector<LoadedProfile> profiles;
    for (Expected<Reading>& reading : readings)
        profiles.push_back(finishReading(std::move(reading), options, job));
    return profiles;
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
