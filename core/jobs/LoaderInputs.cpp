#include "core/jobs/LoaderInputs.h"

#include "core/jobs/RepairJob.h"
#include "core/load/ProfileFiles.h"
#include "core/profile/SampleNames.h"
#include "core/program/UniqueNames.h"

namespace pgolens {
namespace {

constexpr std::uint64_t millisecondsPerSecond = 1000;

/// LLVM takes whole seconds, and turns them into 32 bits of milliseconds.
bool fitsLlvmsOption(double lifetime) {
    return lifetime == std::floor(lifetime) && lifetime * millisecondsPerSecond <= UINT32_MAX;
}

/// `memory` with mean lifetimes of one second where they reach `threshold`, and of none elsewhere.
/// The loader uses lifetimes for nothing but that comparison.
Profile withLifetimesDecided(MemProfile memory, double threshold) {
    for (MemRecord& record : memory.records) {
        for (Allocation& allocation : record.allocations) {
            const std::uint64_t count = allocation.info[MemField::AllocCount];
            std::uint64_t& lifetime = allocation.info[MemField::TotalLifetime];
            const bool isLongLived =
                static_cast<double>(lifetime) / count >= threshold * millisecondsPerSecond;
            // A little over, since LLVM divides in single precision.
            lifetime = isLongLived ? count * (millisecondsPerSecond + 1) : 0;
        }
    }
    return {.memory = std::make_shared<const MemProfile>(std::move(memory))};
}

} // namespace

Expected<std::vector<ProfileLayer>> repairedLayers(const Inputs& inputs, const Decisions& decisions,
                                                   Job& job) {
    if (inputs.profiles.empty())
        return problem("there is no profile to repair; give one with -p");
    Expected<std::vector<Analysis>> analyses = analyze(inputs, decisions, job, Layers::ForRepair);
    if (!analyses)
        return analyses.takeError();
    std::vector<ProfileLayer> layers;
    for (llvm::ArrayRef<Analysis> rest = *analyses; !rest.empty();) {
        const std::shared_ptr<const Profile> given = rest.front().match().profile;
        const llvm::ArrayRef<Analysis> ofFile =
            rest.take_while([&](const Analysis& analysis) { return analysis.match().profile == given; });
        rest = rest.drop_front(ofFile.size());
        Expected<RepairedProfile> repaired = repairLayers(ofFile.vec(), inputs, decisions, job);
        if (!repaired)
            return repaired.takeError();
        const auto profile = std::make_shared<const Profile>(std::move(repaired->profile));
        for (const Analysis& analysis : ofFile)
            layers.push_back({profile, analysis.match().kind, given->path});
        // A CS layer is listed, so that the user learns that it is not applied.
        for (const ProfileKind kind : profile->kinds())
            if (traitsOf(kind).earlierLayer && !inputs.profileOptions.kind)
                layers.push_back({profile, kind, given->path});
    }
    return layers;
}

Expected<LoaderInputs> LoaderInputs::prepare(llvm::ArrayRef<ProfileLayer> layers, const MatchOptions& options,
                                             const std::string& remapFile, Job& job) {
    Expected<TemporaryFolder> folder = TemporaryFolder::create();
    if (!folder)
        return folder.takeError();
    LoaderInputs inputs(std::move(*folder));
    const ProfileLayer* counts = nullptr;
    const ProfileLayer* allocations = nullptr;
    for (const ProfileLayer& layer : layers) {
        if (traitsOf(layer.kind).earlierLayer) {
            inputs.warnings_.push_back(layer.origin +
                                       ": its -fcs-profile-generate layer is not applied, since it "
                                       "describes code after inlining");
            if (layer.profile->instr->records->size() != 0)
                continue;
        }
        const ProfileLayer*& taken = traitsOf(layer.kind).weighsAllocations ? allocations : counts;
        if (taken)
            return problem(
                taken->origin + " and " + layer.origin +
                " cannot be loaded together: a compiler takes one instrumentation or sample profile, "
                "and one MemProf profile. 'pgolens merge' joins profiles of one kind");
        taken = &layer;
    }
    if (Error error = counts ? inputs.addCounts(*counts, job) : Error::success())
        return error;
    if (Error error = allocations ? inputs.addAllocations(*allocations, options, job) : Error::success())
        return error;
    if (Error error = remapFile.empty() ? Error::success() : inputs.addRemapping(remapFile))
        return error;
    return inputs;
}

std::string LoaderInputs::inUsersTerms(std::string message) const {
    for (const auto& [file, origin] : origins_)
        if (const std::size_t start = message.find(file); start != std::string::npos)
            message.replace(start, file.size(), origin);
    return message;
}

Error LoaderInputs::addCounts(const ProfileLayer& layer, Job& job) {
    const Profile& profile = *layer.profile;
    if (const llvm::StringRef reason = whyNotMatchable(profile, layer.kind); !reason.empty())
        return fileProblem(layer.origin, reason, "wrong-kind");
    if (profile.sample && profile.sample->isProbeBased) {
        std::string names;
        for (const Name name : namesIn(*profile.sample))
            if (hasUniqueSuffix(name.text()))
                names.append(name.text()).push_back('\n');
        files_.probeNames = folder_.file("names");
        if (Error error = writeFile(files_.probeNames, names))
            return error;
    }
    const bool isFrontEnd = stageFor(profile, layer.kind) == Stage::FrontEnd;
    return addFile(profile, layer.origin,
                   profile.sample ? files_.sample
                   : isFrontEnd   ? files_.frontEnd
                                  : files_.instr,
                   job);
}

Error LoaderInputs::addAllocations(const ProfileLayer& layer, const MatchOptions& options, Job& job) {
    const auto addOption = [this](llvm::StringRef name, auto value) {
        llvmOptions_.push_back(llvm::formatv("-memprof-{0}={1}", name, llvm::json::Value(value)));
    };
    // Defaults are not passed, so that the unit's own -mllvm options still count.
    const MatchOptions defaults;
    const bool fits = fitsLlvmsOption(options.coldLifetime);
    if (options.coldLifetime != defaults.coldLifetime)
        addOption("ave-lifetime-cold-threshold", fits ? static_cast<unsigned>(options.coldLifetime) : 1);
    if (options.coldDensity != defaults.coldDensity)
        addOption("lifetime-access-density-cold-threshold", options.coldDensity);
    if (options.hotDensity) {
        addOption("use-hot-hints", true);
        addOption("min-ave-lifetime-access-density-hot-threshold",
                  static_cast<unsigned>(std::min<double>(*options.hotDensity, UINT32_MAX)));
    }
    return addFile(fits ? *layer.profile : withLifetimesDecided(*layer.profile->memory, options.coldLifetime),
                   layer.origin, files_.memory, job);
}

Error LoaderInputs::addRemapping(const std::string& path) {
    // LLVM would only say that the file is malformed, and once for each unit.
    if (Error error = Remapping::read(path).takeError())
        return error;
    Expected<std::unique_ptr<llvm::MemoryBuffer>> text = readFile(path);
    if (!text)
        return text.takeError();
    files_.remapping = folder_.file("remapping");
    origins_[files_.remapping] = path;
    return writeFile(files_.remapping, normalizeText((*text)->getBuffer()));
}

Error LoaderInputs::addFile(const Profile& profile, const std::string& origin, std::string& file, Job& job) {
    if (Error error = fileForLoader(profile, folder_, job).moveInto(file))
        return error;
    origins_[file] = origin;
    return Error::success();
}

} // namespace pgolens
