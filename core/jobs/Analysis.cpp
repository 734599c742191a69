#include "core/jobs/Analysis.h"

#include "core/correspond/TrainedPaths.h"
#include "core/jobs/CompilerLimits.h"
#include "core/jobs/PipelineTrial.h"
#include "core/load/ProbeNames.h"
#include "core/load/ProfileLayers.h"
#include "core/load/StagedCode.h"
#include "core/repair/Repair.h"

namespace pgolens {

namespace {

/// Whether `match` would come out differently under `options`.
bool isAffected(const Match& match, const MatchOptions& options) {
    const MatchOptions& old = match.options;
    if (!match.traits().weighsAllocations)
        return old.misexpectTolerance != options.misexpectTolerance;
    return old.coldLifetime != options.coldLifetime || old.coldDensity != options.coldDensity ||
           old.hotDensity != options.hotDensity;
}

/// The finding on a baseline that is the trained code only in part; none if it fits.
std::optional<Diagnosis> findingOn(const BaselineMisfits& misfits) {
    if (misfits.functions.empty())
        return std::nullopt;
    return Diagnosis{.id = "baseline-differs",
                     .message = misfits.describe(),
                     .remedy = "Give the very revision that was trained, built with the same options."};
}

/// It takes the place of an earlier one.
void noteMisfit(Analysis& analysis, const std::optional<Diagnosis>& misfit) {
    if (!misfit)
        return;
    if (analysis.baselineMisfit)
        analysis.diagnoses.erase(analysis.diagnoses.begin());
    analysis.baselineMisfit = misfit;
    analysis.diagnoses.insert(analysis.diagnoses.begin(), *misfit);
}

} // namespace

Analyzer::Analyzer(Inputs inputs)
    : inputs_(std::move(inputs)), code_(inputs_.code, inputs_.codeOptions),
      trained_(inputs_.baselines, inputs_.codeOptions.forBaseline(), inputs_.code) {}

Expected<Analyzer> Analyzer::create(const Inputs& inputs, llvm::ArrayRef<ProfileLayer> layers) {
    Inputs own = inputs;
    if (!own.profileOptions.remapFile.empty())
        if (Error error = Remapping::read(own.profileOptions.remapFile).moveInto(own.matchOptions.remapping))
            return error;
    own.codeOptions.addsLineTables = llvm::none_of(
        layers, [](const ProfileLayer& layer) { return traitsOf(layer.kind).weighsAllocations; });
    return Analyzer(std::move(own));
}

void Analyzer::setBaselines(const std::vector<std::string>& paths) {
    if (trained_.paths() != paths)
        trained_ = {paths, inputs_.codeOptions.forBaseline(), inputs_.code};
}

Error Analyzer::fitBaseline(const ProfileLayer& layer, std::shared_ptr<const Program> given,
                            const Program* today, Job& job) {
    if (given == fitted_.given && layer.profile == fitted_.profile && layer.kind == fitted_.kind)
        return Error::success();
    GitBaseline baseline = {atTrainedPaths(given, *layer.profile, layer.kind, today)};
    if (given && trained_.revision())
        if (Error error =
                checkGitBaseline(*trained_.revision(), baseline.program, layer, inputs_.matchOptions, job)
                    .moveInto(baseline))
            return error;
    fitted_ = {std::move(given), layer.profile, layer.kind, std::move(baseline)};
    return Error::success();
}

Expected<Analysis> Analyzer::analyze(const ProfileLayer& layer, const Decisions& decisions, Job& job) {
    return analyze(layer, *layer.profile, decisions, job);
}

Expected<Analysis> Analyzer::analyze(const ProfileLayer& layer, const Profile& asTrained,
                                     const Decisions& decisions, Job& job) {
    LayerCode today;
    LayerCode trained;
    if (Error error = code_.forLayer(*layer.profile, layer.kind, job).moveInto(today))
        return error;
    if (today.whyUnchecked.empty())
        if (Error error = trained_.forLayer(asTrained, layer.kind, job).moveInto(trained))
            return error;
    // A baseline from before the CS layer could be checked still serves for the first.
    if (!trained.whyUnchecked.empty() && !traitsOf(layer.kind).earlierLayer)
        return fileProblem(layer.origin, "the baseline does not serve for it: " + trained.whyUnchecked,
                           "wrong-kind");
    if (Error error = fitBaseline(layer, std::move(trained.program), today.program.get(), job))
        return error;
    MatchOptions options = inputs_.matchOptions;
    options.whyUnchecked = today.whyUnchecked;
    Expected<Analysis> analysis =
        pgolens::analyze(layer.profile, layer.kind, std::move(today.program), fitted_.baseline.program,
                         options, decisions, inputs_.recoveryOptions, job);
    const std::optional<Diagnosis>& misfit = fitted_.baseline.misfit;
    if (!analysis && misfit && !job.isCancelled())
        return problem(llvm::toString(analysis.takeError()) + ". " + misfit->message + ' ' + misfit->remedy,
                       misfit->id);
    if (!analysis)
        return analysis;
    analysis->whyNoBaseline = std::move(trained.whyUnchecked);
    noteMisfit(*analysis, misfit);
    return analysis;
}

Expected<std::vector<Analysis>> analyze(const Inputs& inputs, const Decisions& decisions, Job& job,
                                        Layers wanted) {
    Expected<std::vector<ProfileLayer>> layers = loadLayers(inputs.profiles, inputs.profileOptions, job);
    if (!layers)
        return layers.takeError();
    return analyze(*layers, inputs, decisions, job, wanted);
}

Expected<std::vector<Analysis>> analyze(llvm::ArrayRef<ProfileLayer> layers, const Inputs& inputs,
                                        const Decisions& decisions, Job& job, Layers wanted) {
    Expected<Analyzer> analyzer = Analyzer::create(inputs, layers);
    if (!analyzer)
        return analyzer.takeError();
    std::vector<Analysis> analyses;
    for (const ProfileLayer& layer : layers) {
        if (wanted == Layers::ForRepair && traitsOf(layer.kind).earlierLayer && !analyses.empty() &&
            analyses.back().match().profile == layer.profile)
            continue;
        Expected<Analysis> analysis = analyzer->analyze(layer, decisions, job);
        if (!analysis)
            return analysis.takeError();
        if (!inputs.matchOptions.isBrief)
            analysis->pipeline =
                tryOtherPipelines(analysis->match(), analysis->baseline.get(), analyzer->codeOptions(), job);
        if (Error error = job.checkCancelled())
            return error;
        analyses.push_back(analysis->pipeline ? withDecisions(*analysis, decisions, inputs.recoveryOptions)
                                              : std::move(*analysis));
    }
    return analyses;
}

Expected<Analysis> analyze(std::shared_ptr<const Profile> profile, ProfileKind kind,
                           std::shared_ptr<const Program> program, std::shared_ptr<const Program> baseline,
                           const MatchOptions& matchOptions, const Decisions& decisions,
                           const RecoveryOptions& recoveryOptions, Job& job) {
    if (baseline && !baseline->failedUnits().empty())
        return problem("a unit of the baseline failed: " + baseline->failedUnits().front().error);
    for (const Program* code : {program.get(), baseline.get()})
        if (Error error = code ? checkCounterOrder(*profile, kind, *code) : Error::success())
            return error;
    job.report({"Matching the profile"});
    program = withProbeNames(std::move(program), *profile);
    baseline = withProbeNames(std::move(baseline), *profile);
    const auto match = std::make_shared<const Match>(
        matchProfile(std::move(profile), kind, std::move(program), matchOptions, job));
    if (Error error = job.checkCancelled())
        return error;
    job.report({"Looking for what was lost"});
    Analysis analysis = {std::move(baseline), nullptr, std::make_shared<const Recovery>(Recovery{match})};
    if (Error error = makeRecoverer(match, analysis.baseline, job).moveInto(analysis.recoverer))
        return error;
    if (Error error = job.checkCancelled())
        return error;
    return withDecisions(analysis, decisions, recoveryOptions);
}

Analysis withDecisions(const Analysis& analysis, const Decisions& decisions, const RecoveryOptions& options) {
    Analysis result = {analysis.baseline, analysis.recoverer, analysis.recovery, analysis.pipeline};
    if (analysis.recoverer)
        result.recovery = std::make_shared<const Recovery>(analysis.recoverer->recover(decisions, options));
    if (!result.match().options.isBrief) {
        result.diagnoses = diagnose(*result.recovery, analysis.baseline.get(), analysis.pipeline);
        result.health = healthSentence(*result.recovery, analysis.baseline.get(), result.diagnoses);
    }
    noteMisfit(result, analysis.baselineMisfit ? analysis.baselineMisfit
                                               : findingOn(result.recovery->baselineMisfits));
    return result;
}

Expected<Analysis> reanalyze(const Analysis& analysis, const Inputs& inputs, const Decisions& decisions,
                             Job& job) {
    const Match& match = analysis.match();
    if (!isAffected(match, inputs.matchOptions))
        return withDecisions(analysis, decisions, inputs.recoveryOptions);
    MatchOptions options = inputs.matchOptions;
    options.remapping = match.options.remapping;
    options.whyUnchecked = match.options.whyUnchecked;
    Expected<Analysis> result = analyze(match.profile, match.kind, match.program, analysis.baseline, options,
                                        decisions, inputs.recoveryOptions, job);
    if (result)
        noteMisfit(*result, analysis.baselineMisfit);
    if (!result || !analysis.pipeline)
        return result;
    // No threshold changes which hashes fit, so what the trial of other flags found still holds.
    result->pipeline = analysis.pipeline;
    return withDecisions(*result, decisions, inputs.recoveryOptions);
}

} // namespace pgolens
