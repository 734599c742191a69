#include "core/diagnose/causes/Causes.h"

namespace pgolens {

std::vector<Diagnosis> diagnose(const Recovery& recovery, const Program* baseline,
                                const std::optional<PipelineFit>& pipeline) {
    constexpr std::array ofProfile = {findEmptyProfile, findWrongKind, findCorruptCounters};
    // The surer a cause is, the earlier it gets to explain a loss.
    constexpr std::array ofCode = {findUnreadableVersion,
                                   findUnitsWithoutUseFlag,
                                   findMemProfAtO0,
                                   findRehashedCrates,
                                   findOtherCodegenUnits,
                                   findPathPrefixes,
                                   findSymbolSuffixes,
                                   findBareNames,
                                   findWrongStage,
                                   findNoDebugInfo,
                                   findOtherDiscriminators,
                                   findReplayedCompiler,
                                   findPipelineByTrial,
                                   findWrongProgram,
                                   findOtherPipeline,
                                   findRenames,
                                   findUpgradedCompiler,
                                   findOtherBuild,
                                   findEditedCallees,
                                   findUnknownFlags,
                                   findUntrainedUnits,
                                   findOtherMains,
                                   findColdFunctionsMarkedHot,
                                   findIgnoredHints};
    constexpr std::array ofTraining = {findUnresolvedTargets, findNoHints};

    CauseSearch search(recovery, baseline, pipeline);
    const auto ask = [&search](const auto& causes) {
        for (const auto find : causes)
            if (!search.isConcluded())
                find(search);
    };
    ask(ofProfile);
    if (search.match.program && !search.match.program->units().empty())
        ask(ofCode);
    ask(ofTraining);
    return search.takeFindings();
}

} // namespace pgolens
