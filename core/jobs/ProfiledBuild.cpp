#include "core/jobs/ProfiledBuild.h"

#include "core/jobs/CompilerLimits.h"
#include "core/load/ProfileFiles.h"
#include "core/program/UnitSourceJson.h"
#include "core/support/Json.h"
#include "core/support/Worker.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/xxhash.h>

#include <set>

namespace pgolens {
namespace {

/// As for the commands that give facts.
constexpr std::chrono::hours longestCompilation{2};

/// The user's own file if a build could name it, and else one as `repair` writes it.
Expected<std::string> fileForCompiler(const Match& match, const TemporaryFolder& folder, Job& job) {
    Profile profile = *match.profile;
    if (profile.sample || (!profile.path.empty() && profile.indexVersion != 0))
        return fileForLoader(profile, folder, job);
    Expected<std::optional<unsigned>> version = indexVersionFor(match, std::nullopt);
    if (!version)
        return version.takeError();
    // It is not applied, and older compilers could not read it.
    profile.memory = nullptr;
    std::string path = folder.file("profile.profdata");
    if (Error error = saveProfile(profile, path, ProfileFormat::Binary, job, *version))
        return error;
    return path;
}

} // namespace

Expected<std::unique_ptr<ProfiledBuild>> ProfiledBuild::create(const Match& match, const Inputs& inputs,
                                                               Job& job) {
    Expected<TemporaryFolder> folder = TemporaryFolder::create();
    if (!folder)
        return folder.takeError();
    const Profile& profile = *match.profile;
    auto build = std::make_unique<ProfiledBuild>(
        std::move(*folder), profile.path.empty() ? "the repaired profile" : profile.path);
    Expected<std::string> file = fileForCompiler(match, build->folder_, job);
    if (!file)
        return file.takeError();
    const std::string& remapFile = inputs.profileOptions.remapFile;
    build->profile_ = {absolutePath(*file), remapFile.empty() ? "" : absolutePath(remapFile),
                       recordsOf(profile, ProfileKind::CsInstr).size() != 0 ? Stage::CsInstr
                                                                            : stageFor(profile, match.kind)};
    if (!inputs.codeOptions.useCache)
        return build;
    Expected<std::unique_ptr<llvm::MemoryBuffer>> bytes = readFile(*file);
    if (!bytes)
        return bytes.takeError();
    build->cache_.emplace(
        llvm::formatv("object {0} {1}", llvm::xxh3_64bits((*bytes)->getBuffer()), build->profile_.remapping)
            .str());
    return build;
}

ProfiledBuild::~ProfiledBuild() {
    if (hasStored_)
        cache_->prune();
}

Expected<CompiledUnit> ProfiledBuild::compile(const Unit& unit, const Job& job) {
    const UnitSource& source = unit.source;
    if (const std::optional<CacheEntry> entry = cache_ ? cache_->find(source, profile_.stage) : std::nullopt)
        if (std::optional<CompiledUnit> known = llvm::expectedToOptional(unpackCompiledUnit(entry->facts)))
            return std::move(*known);

    Expected<TemporaryFolder> folder = TemporaryFolder::create();
    if (!folder)
        return folder.takeError();
    const std::string output = folder->file("compiled");
    llvm::json::Object request{{"unit", toJson(source)},
                               {"stage", stageName(profile_.stage)},
                               {"profile", escapeBytes(profile_.path)},
                               {"remapping", escapeBytes(profile_.remapping)},
                               {"output", escapeBytes(output)}};
    Expected<WorkerReply> reply =
        runWorker({"compile", source.path, std::move(request), longestCompilation}, job);
    if (!reply)
        return problem(llvm::toString(reply.takeError()) + " (with " + origin_ + ')');
    Expected<std::unique_ptr<llvm::MemoryBuffer>> packed = readFile(output);
    if (!packed)
        return packed.takeError();
    if (cache_) {
        // The facts also know of the files that options name, and of those that configure the driver.
        std::set<std::string> files;
        for (const Name input : unit.inputs)
            files.insert(input.str());
        for (std::string& included : byteListIn(reply->result, "dependencies"))
            files.insert(std::move(included));
        if (!profile_.remapping.empty())
            files.insert(profile_.remapping);
        cache_->store(source, profile_.stage, unit.name, {files.begin(), files.end()},
                      (*packed)->getBuffer().str());
        hasStored_ = true;
    }
    return unpackCompiledUnit((*packed)->getBuffer());
}

} // namespace pgolens
