#include "core/jobs/Analysis.h"

#include "core/correspond/ProbeNames.h"
#include "core/jobs/CompilerLimits.h"
#include "core/jobs/PipelineTrial.h"
#include "core/load/ProfileLayers.h"
#include "core/load/StagedCode.h"
#include "core/repair/Repair.h"

namespace pgolens {

Expected<std::vector<Analysis>> analyze(const Inputs& inputs, const Decisions& decisions, Job& job) {
    MatchOptions matchOptions = inputs.matchOptions;
    if (!inputs.profileOptions.remapFile.empty())
        if (Error error = Remapping::read(inputs.profileOptions.remapFile).moveInto(matchOptions.remapping))
            return error;
    Expected<std::vector<ProfileLayer>> layers = loadLayers(inputs.profiles, inputs.profileOptions, job);
    if (!layers)
        return layers.takeError();

    CodeOptions codeOptions = inputs.codeOptions;
    codeOptions.addsLineTables =
        llvm::none_of(*layers, [](const ProfileLayer& layer) { return traitsOf(layer.kind).weighsAllocations; });
    StagedCode code(inputs.code, codeOptions);
    StagedCode trained(inputs.baselines, codeOptions);
    std::vector<Analysis> analyses;
    for (const auto& [profile, kind, origin] : *layers) {
        const Stage stage = stageFor(*profile, kind);
        std::shared_ptr<const Program> program;
        std::shared_ptr<const Program> baseline;
        if (Error error = code.at(stage, job).moveInto(program))
            return error;
        if (Error error = trained.at(stage, job).moveInto(baseline))
            return error;
        Expected<Analysis> analysis =
            analyze(profile, kind, program, baseline, matchOptions, decisions, inputs.recoveryOptions, job);
        if (!analysis)
            return analysis.takeError();
        analysis->pipeline = tryOtherPipelines(analysis->match(), baseline.get(), codeOptions, job);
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
    giveProbeNames(*profile, kind, program, baseline, job);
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
    result.diagnoses = diagnose(*result.recovery, analysis.baseline.get(), analysis.pipeline);
    result.health = healthSentence(*result.recovery, analysis.baseline.get(), result.diagnoses);
    return result;
}

Expected<Profile> repairLayers(llvm::ArrayRef<Analysis> analyses, const Decisions& decisions,
                               const RecoveryOptions& options) {
    const Match& first = analyses.front().match();
    if (llvm::none_of(analyses, [](const Analysis& analysis) { return bool(analysis.recoverer); }))
        return first.program
                   ? fileProblem(first.profile->path,
                                 "it cannot be repaired: " + whyNotMatchable(*first.profile, first.kind),
                                 "wrong-kind")
                   : fileProblem(first.profile->path, "it cannot be repaired without code");
    std::optional<Profile> whole;
    for (const Analysis& analysis : analyses) {
        if (!analysis.recoverer)
            continue;
        Profile repaired = analysis.recoverer->repair(decisions, options);
whole = whole ? withLayer(std::move(*whole), analysis.match().kind, repaired) : std::move(repaired);
    }
    return std::move(*whole);
}

} // namespace pgolens
