#include "core/formats/Indexed.h"
#include "core/formats/Transfer.h"
#include "core/load/ProfileFiles.h"
#include "core/support/Json.h"
#include "core/support/Outputs.h"
#include "core/support/Worker.h"

#include <llvm/ProfileData/InstrProf.h>
#include <llvm/Support/FormatVariadic.h>

#include <cstddef>

namespace pgolens {
namespace {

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

Error checkVersionFits(const Profile& profile, const std::string& path, unsigned version) {
    const auto refuse = [&](llvm::StringRef what) {
        return fileProblem(path, "an index of version " + llvm::Twine(version) + " cannot hold " + what,
                           "format-version");
    };
    if (version < oldestIndexVersion || version > newestIndexVersion)
        return fileProblem(
            path,
            llvm::formatv("pgolens writes indexed versions {0} to {1}, and not {2}; pass --text, and "
                          "index the result with the compiler's own llvm-profdata merge",
                          oldestIndexVersion, newestIndexVersion, version),
            "format-version");
    if (version < recentIndexVersion && profile.memory)
        return refuse("this MemProf profile");
    if (version < recentIndexVersion && profile.instr && profile.instr->loopEntries)
        return refuse("a profile that counts loop entries");
    return Error::success();
}

/// Writes the layers to `folder`, and names them in `request`.
Error handOverLayers(const Profile& profile, ProfileFormat format, const TemporaryFolder& folder,
                     llvm::json::Object& request) {
    const auto fileFor = [&](llvm::StringLiteral layer) {
        request[layer] = escapeBytes(folder.file(layer));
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

} // namespace

Error saveProfile(const Profile& profile, const std::string& path, ProfileFormat format, OutputGroup& outputs,
                  Job& job, std::optional<unsigned> indexVersion) {
    job.report({"Writing " + path});
    if (Error error = checkFormatFits(profile, path, format))
        return error;
    const bool isIndexed = format == ProfileFormat::Binary && !profile.sample;
    const unsigned version = indexVersion.value_or(bestIndexVersion(profile));
    if (Error error = isIndexed ? checkVersionFits(profile, path, version) : Error::success())
        return error;
    if (isIndexed && profile.instr && !profile.memory) {
        const std::string bytes = writeIndexed(*profile.instr, version);
        return job.isCancelled() ? job.checkCancelled() : outputs.add(path, bytes);
    }

    Expected<TemporaryFolder> folder = TemporaryFolder::create();
    if (!folder)
        return folder.takeError();
    const std::string output = folder->file("output");
    llvm::json::Object request{{"path", escapeBytes(path)},
                               {"output", escapeBytes(output)},
                               {"text", format == ProfileFormat::Text}};
    if (Error error = handOverLayers(profile, format, *folder, request))
        return error;
    if (Error error = runWorker({"write-profile", path, std::move(request)}, job).takeError())
        return error;
    Expected<std::unique_ptr<llvm::MemoryBuffer>> written = readFile(output);
    if (!written)
        return written.takeError();
    std::string bytes = (*written)->getBuffer().str();
    // LLVM's writer knows only the newest version, whose layout is that of the one before.
    if (isIndexed)
        bytes.at(offsetof(llvm::IndexedInstrProf::Header, Version)) = static_cast<char>(version);
    return outputs.add(path, bytes);
}

Error saveProfile(const Profile& profile, const std::string& path, ProfileFormat format, Job& job,
                  std::optional<unsigned> indexVersion) {
    OutputGroup outputs;
    if (Error error = saveProfile(profile, path, format, outputs, job, indexVersion))
        return error;
    return outputs.commit();
}

} // namespace pgolens
