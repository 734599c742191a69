#include "core/jobs/MergeJob.h"

#include "core/jobs/Analysis.h"
#include "core/load/StagedCode.h"
#include "core/merge/ProfileMerger.h"
#include "core/profile/Compatibility.h"
#include "core/support/Format.h"

#include <llvm/Support/FileSystem.h>

namespace pgolens {
namespace {

namespace fs = llvm::sys::fs;

/// Moves profiles onto today's code.
class Repairer {
public:
    Repairer(const MergeRequest& request, MergeOutcome& outcome, Job& job)
        : request_(request), outcome_(outcome), job_(job), today_(request.code, request.codeOptions),
          trained_({}, request.codeOptions) {}

    std::vector<FailedUnit> failedUnits() const { return today_.failedUnits(); }

    Error repair(Profile& profile, const std::vector<std::string>& baselines) {
        if (!request_.profileOptions.remapFile.empty() && !matchOptions_.remapping)
            if (Error error =
                    Remapping::read(request_.profileOptions.remapFile).moveInto(matchOptions_.remapping))
                return error;
        if (trained_.paths() != baselines)
            trained_ = {baselines, request_.codeOptions};
        const auto original = std::make_shared<const Profile>(profile);
        std::vector<Analysis> analyses;
        for (const ProfileKind kind : profile.kinds())
            if (Error error = analyzeLayer(original, kind).moveInto(analyses.emplace_back()))
                return error;
        if (Error error = repairLayers(analyses, {}, request_.recoveryOptions).moveInto(profile))
            return error;
        // Messages about the merge still name the file.
        profile.path = original->path;
        for (const Analysis& analysis : analyses)
            if (analysis.recoverer)
                outcome_.notes.push_back(describeRepair(analysis));
        return Error::success();
    }

private:
    Expected<Analysis> analyzeLayer(const std::shared_ptr<const Profile>& profile, ProfileKind kind) {
        const Stage stage = stageFor(*profile, kind);
        Expected<std::shared_ptr<const Program>> program = today_.at(stage, job_);
        if (!program)
            return program.takeError();
        Expected<std::shared_ptr<const Program>> baseline = trained_.at(stage, job_);
        if (!baseline)
            return baseline.takeError();
        return analyze(profile, kind, *program, *baseline, matchOptions_, {}, request_.recoveryOptions, job_);
    }

    static std::string describeRepair(const Analysis& analysis) {
        const Match& match = analysis.match();
        const Weights& weights = match.weights;
        const std::uint64_t moved = llvm::SaturatingAdd(weights[State::Recovered], weights[State::Suspect]);
        const auto percent = [&](std::uint64_t part) {
            return formatPercent(shareOf(part, weights.total()));
        };
        return match.profile->path + ": " + percent(weights[State::Matched]) + " of its " +
               weightUnit(match.kind).str() + " fit today's code" +
               (moved == 0 ? "" : ", and repair moved " + percent(moved)) +
               (!analysis.baseline && weights.lost() != 0 ? " (it has no baseline)" : "");
    }

    const MergeRequest& request_;
    MergeOutcome& outcome_;
    Job& job_;
    MatchOptions matchOptions_;
    StagedCode today_;
    /// The last baseline: the files of a folder share one, and come one after another.
    StagedCode trained_;
};

/// One input for each file.
Expected<std::vector<MergeInput>> listInputs(const MergeRequest& request) {
    std::vector<MergeInput> files;
    for (const MergeInput& input : request.inputs) {
        if (input.weight == 0)
            return fileProblem(input.path, "its weight must be at least 1");
        if (!input.baselines.empty() && request.code.empty())
            return fileProblem(input.path, "it has a baseline, so today's code is needed too (--code)");
        Expected<std::vector<std::string>> paths = listProfiles(input.path);
        if (!paths)
            return paths.takeError();
        for (std::string& path : *paths)
            files.push_back({std::move(path), input.weight, input.baselines});
    }
    if (files.empty())
        return problem("there are no profiles to merge");
    // Of two records that cannot be added the first stays, which should be the one of today's code.
    std::ranges::stable_partition(files, [](const MergeInput& input) { return input.baselines.empty(); });
    return files;
}

Error checkOutput(const MergeRequest& request, llvm::ArrayRef<MergeInput> profiles) {
    std::vector<std::string> files = {request.profileOptions.binary, request.profileOptions.remapFile};
    std::set<std::vector<std::string>> codePaths = {request.code};
    for (const MergeInput& profile : profiles) {
        files.push_back(profile.path);
        codePaths.insert(profile.baselines);
    }
    codePaths.erase(std::vector<std::string>());
    for (const std::vector<std::string>& paths : codePaths) {
        Expected<CodeList> code = listCode(paths, request.codeOptions);
        if (!code)
            return code.takeError();
        llvm::append_range(files, code->files());
    }
    return checkNotAnInput(request.output, files);
}

/// Takes the files that one thread reads at a time: a large one, or many small ones.
std::vector<std::string> takeGroup(llvm::ArrayRef<MergeInput>& inputs) {
    constexpr std::size_t mostFiles = 64;
    constexpr std::uint64_t enoughBytes = 2 << 20;
    std::vector<std::string> paths;
    for (std::uint64_t bytes = 0; !inputs.empty() && paths.size() < mostFiles && bytes < enoughBytes;) {
        paths.push_back(inputs.consume_front().path);
        if (std::uint64_t size = 0; !fs::file_size(paths.back(), size))
            bytes += size;
    }
    return paths;
}

/// Reads the first of `inputs`: one group in each thread, so that few profiles are open at once.
std::vector<LoadedProfile> readSome(llvm::ArrayRef<MergeInput> inputs, const ProfileOptions& options,
                                    Job& job) {
    std::vector<std::vector<std::string>> groups;
    while (!inputs.empty() && groups.size() < job.parallelism())
        groups.push_back(takeGroup(inputs));
    std::vector<std::vector<LoadedProfile>> loaded(groups.size());
    job.forEach(groups.size(),
                [&](std::size_t index) { loaded[index] = loadProfiles(groups[index], options, job); });
    std::vector<LoadedProfile> profiles;
    for (std::vector<LoadedProfile>& group : loaded)
        std::move(group.begin(), group.end(), std::back_inserter(profiles));
    return profiles;
}

Error addInputs(const MergeRequest& request, llvm::ArrayRef<MergeInput> inputs, ProfileMerger& merger,
                MergeOutcome& outcome, Job& job) {
    Repairer repairer(request, outcome, job);
    const std::optional<ProfileKind> kind = request.profileOptions.kind;
    for (std::size_t done = 0; done < inputs.size();) {
        std::vector<LoadedProfile> profiles = readSome(inputs.drop_front(done), request.profileOptions, job);
        job.report({"Merging profiles", done, inputs.size()});
        if (Error error = job.checkCancelled())
            return error;
        for (LoadedProfile& loaded : profiles) {
            const MergeInput& input = inputs[done++];
            if (!loaded && !request.skipBad)
                return loaded.takeError();
            if (!loaded) {
                outcome.skipped.push_back(llvm::toString(loaded.takeError()));
                continue;
            }
            Profile profile = kind ? onlyLayer(**loaded, *kind) : **loaded;
            loaded->reset();
            if (!request.code.empty())
                if (Error error = repairer.repair(profile, input.baselines))
                    return error;
            if (Error error = merger.add(profile, input.weight))
                return error;
            outcome.merged.push_back(input.path);
        }
    }
    outcome.failedUnits = repairer.failedUnits();
    job.report({"Merging profiles", inputs.size(), inputs.size()});
    return Error::success();
}

} // namespace

Expected<std::vector<std::string>> listProfiles(const std::string& path) {
    if (!fs::is_directory(path))
        return std::vector{path};
    std::vector<std::string> files;
    std::error_code failure;
    // Links to folders are not followed, since they can form a loop.
    for (fs::recursive_directory_iterator entry(path, failure, /*follow_symlinks=*/false), end;
         entry != end && !failure; entry.increment(failure))
        if (fs::is_regular_file(entry->path()))
            files.push_back(entry->path());
    if (failure)
        return fileProblem(path, "cannot list it: " + failure.message());
    if (files.empty())
        return fileProblem(path, "this folder holds no files");
    std::ranges::sort(files);
    return files;
}

Expected<MergeOutcome> mergeProfileFiles(const MergeRequest& request, Job& job) {
    Expected<std::vector<MergeInput>> inputs = listInputs(request);
    if (!inputs)
        return inputs.takeError();
    if (Error error = checkOutput(request, *inputs))
        return error;

    MergeOutcome outcome;
    ProfileMerger merger;
    if (Error error = addInputs(request, *inputs, merger, outcome, job))
        return error;
    if (outcome.merged.empty())
        return problem("none of the profiles can be read; the first is " + outcome.skipped.front());
    llvm::append_range(outcome.notes, merger.notes());
    const Profile sum = merger.finish();
    if (Error error = saveProfile(sum, request.output, request.format, job))
        return error;
    outcome.summary =
        "merged " + formatAmount(outcome.merged.size(), "file") + " into " + request.output +
        ", which holds " + describeContent(sum) +
        (outcome.skipped.empty() ? "" : "; left out " + formatAmount(outcome.skipped.size(), "file"));
    return outcome;
}

} // namespace pgolens
