#include "core/jobs/MergeJob.h"

#include "core/jobs/CompilerLimits.h"
#include "core/jobs/InputFiles.h"
#include "core/jobs/RepairJob.h"
#include "core/merge/Filters.h"
#include "core/merge/ProfileMerger.h"
#include "core/profile/Compatibility.h"
#include "core/support/Format.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>

namespace pgolens {
namespace {

namespace fs = llvm::sys::fs;

/// Moves profiles onto today's code.
class Repairer {
public:
    Repairer(const MergeRequest& request, MergeOutcome& outcome, Job& job)
        : request_(request), outcome_(outcome), job_(job),
          inputs_{.code = request.code,
                  .codeOptions = request.codeOptions,
                  .profileOptions = request.profileOptions,
                  .recoveryOptions = request.recoveryOptions} {}

    Error repair(Profile& profile, const std::vector<std::string>& baselines) {
        const auto original = std::make_shared<const Profile>(profile);
        std::vector<ProfileLayer> layers;
        for (const ProfileKind kind : profile.kinds())
            layers.push_back({original, kind, original->path});
        if (Error error =
                analyzer_ ? Error::success() : Analyzer::create(inputs_, layers).moveInto(analyzer_))
            return error;
        analyzer_->setBaselines(baselines);
        inputs_.baselines = baselines;
        std::vector<Analysis> analyses;
        // Repair analyses a CS layer itself, after the first.
        if (layers.size() > 1)
            std::erase_if(layers, [](const ProfileLayer& layer) {
                return traitsOf(layer.kind).earlierLayer.has_value();
            });
        for (const ProfileLayer& layer : layers)
            if (Error error =
                    analyzer_->analyze(layer, request_.decisions, job_).moveInto(analyses.emplace_back()))
                return error;
        Expected<RepairedProfile> repaired =
            repairLayers(std::move(analyses), inputs_, request_.decisions, job_);
        if (!repaired)
            return repaired.takeError();
        for (const Analysis& layer : repaired->layers) {
            if (Error error = checkCompilerTakesRepair(layer.match()))
                return error;
            if (layer.recoverer)
                outcome_.notes.push_back(describeRepair(layer));
        }
        if (Error error = indexVersionFor(repaired->layers.front().match(), request_.indexVersion)
                              .moveInto(outcome_.indexVersion))
            return error;
        for (const std::string& note : repaired->notes)
            outcome_.notes.push_back(original->path + ": " + note);
        profile = std::move(repaired->profile);
        // Messages about the merge still name the file.
        profile.path = original->path;
        return Error::success();
    }

private:
    static std::string describeRepair(const Analysis& analysis) {
        const Match& match = analysis.match();
        const Weights& weights = match.weights;
        // Suspect weight stays suspect whether or not its repair is applied.
        std::uint64_t moved = weights[State::Recovered];
        for (const Proposal& proposal : analysis.recovery->proposals)
            if (proposal.applied)
                moved = llvm::SaturatingAdd(moved, match[proposal.function].weights[State::Suspect]);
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
    Inputs inputs_;
    /// It keeps the last baseline: the files of a folder share one, and come one after another.
    std::optional<Analyzer> analyzer_;
};

/// One input for each file.
Expected<std::vector<MergeInput>> listMergeInputs(const MergeRequest& request) {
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
    Inputs inputs = {
        .code = request.code, .codeOptions = request.codeOptions, .profileOptions = request.profileOptions};
    std::set<std::vector<std::string>> baselines;
    for (const MergeInput& profile : profiles) {
        inputs.profiles.push_back(profile.path);
        if (baselines.insert(profile.baselines).second)
            llvm::append_range(inputs.baselines, profile.baselines);
    }
    return checkOutputs(request.output, inputs, request.otherInputs);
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

/// Names the corrupt records of a profile, and takes them out if the request says so.
void screen(Profile& profile, const MergeRequest& request, MergeOutcome& outcome) {
    const std::vector<CorruptRecord> corrupt = findCorruptRecords(profile);
    if (corrupt.empty())
        return;
    std::string what = llvm::formatv("{0}: {1} has the corrupt count {2}, which no run reaches", profile.path,
                                     printable(corrupt.front().function), formatCount(corrupt.front().count));
    if (corrupt.size() > 1)
        what += " (" + formatAmount(corrupt.size(), "record") + " in all)";
    if (request.skipBad) {
        profile = withoutCorruptRecords(std::move(profile));
        what += "; such records are left out";
    } else if (request.code.empty() || !profile.instr) {
        what += "; it can make the compiler take all other code for cold, and --skip-bad leaves it out";
    }
    outcome.notes.push_back(what + " [corrupt-counter]");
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
            screen(profile, request, outcome);
            if (!request.code.empty())
                if (Error error = repairer.repair(profile, input.baselines))
                    return error;
            if (Error error = merger.add(profile, input.weight))
                return error;
            outcome.merged.push_back(input.path);
        }
    }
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
    Expected<std::vector<MergeInput>> inputs = listMergeInputs(request);
    if (!inputs)
        return inputs.takeError();
    if (Error error = checkOutput(request, *inputs))
        return error;

    MergeOutcome outcome = {.indexVersion = request.indexVersion};
    ProfileMerger merger;
    if (Error error = addInputs(request, *inputs, merger, outcome, job))
        return error;
    if (outcome.merged.empty())
        return problem("none of the profiles can be read; the first is " + outcome.skipped.front());
    llvm::append_range(outcome.notes, merger.notes());
    const Profile sum = request.isSparse ? withoutUnrunFunctions(merger.finish()) : merger.finish();
    if (Error error = saveProfile(sum, request.output, request.format, job, outcome.indexVersion))
        return error;
    outcome.summary =
        "merged " + formatAmount(outcome.merged.size(), "file") + " into " + request.output +
        ", which holds " + describeContent(sum) +
        (outcome.skipped.empty() ? "" : "; left out " + formatAmount(outcome.skipped.size(), "file"));
    return outcome;
}

} // namespace pgolens
