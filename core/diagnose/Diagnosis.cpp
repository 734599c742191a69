#include "core/diagnose/causes/Causes.h"

namespace pgolens {

std::vector<Diagnosis> diagnose(const Recovery& recovery, const Program* baseline,
                                const std::optional<PipelineFit>& pipeline) {
    constexpr std::array ofProfile = {findEmptyProfile, findWrongKind, findCorruptCounters};
    // The surer a cause is, the earlier it gets to explain a loss.
    constexpr std::array ofCode = {
        findUnreadableVersion, findRehashedCrates,      findOtherCodegenUnits, findPathPrefixes,
        findSymbolSuffixes,    findBareNames,           findWrongProgram,      findWrongStage,
        findNoDebugInfo,       findOtherDiscriminators, findReplayedCompiler,  findOtherPipeline,
        findRenames,           findEditedCallees,       findUpgradedCompiler,  findUnknownFlags,
        findUntrainedUnits};
    constexpr std::array ofTraining = {findUnresolvedTargets, findNoHints};

    Inquiry inquiry(recovery, baseline, pipeline);
    const auto ask = [&inquiry](const auto& causes) {
        for (const auto find : causes)
            if (!inquiry.isConcluded())
                find(inquiry);
    };
    ask(ofProfile);
    if (inquiry.match.program && !inquiry.match.program->units().empty())
        ask(ofCode);
    ask(ofTraining);
    return inquiry.takeFindings();
}

} // namespace pgolens
