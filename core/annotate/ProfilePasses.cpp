#include "core/annotate/ProfilePasses.h"

#include "core/extract/Pipeline.h"
#include "core/extract/Replay.h"

#include <llvm/Analysis/ProfileSummaryInfo.h>
#include <llvm/Support/VirtualFileSystem.h>
#include <llvm/Transforms/IPO/SampleProfile.h>
#include <llvm/Transforms/Instrumentation/MemProfUse.h>
#include <llvm/Transforms/Instrumentation/PGOInstrumentation.h>

namespace pgolens {
namespace {

llvm::ThinOrFullLTOPhase phaseOf(const UnitSource& source) {
    using Phase = llvm::ThinOrFullLTOPhase;
    return source.lto == "thin" ? Phase::ThinLTOPreLink : source.lto == "full" ? Phase::FullLTOPreLink : Phase::None;
}

/// Takes the module from just after the sample loader to the MemProf loader, which comes after the pre-inliner.
void advanceToMemProf(Replay& replay, const LoaderFiles& profiles) {
    llvm::PassBuilder builder(replay.target(), llvm::PipelineTuningOptions(),
                              llvm::PGOOptions(profiles.sample, "", "", profiles.memory, llvm::PGOOptions::SampleUse));
    Pipeline pipeline(clangPipeline(builder, replay.header().source));
    pipeline.remove("PGOIndirectCallPromotion");
    // Without optimisation, the pipeline has no MemProf loader and nothing to catch up on.
    if (pipeline.startAfter("SampleProfileLoaderPass") && pipeline.endBefore("MemProfUsePass"))
        pipeline.run(replay.module(), replay.moduleAnalyses());
}

template <typename Pass>
void runPass(Replay& replay, Pass pass) {
    // A manager drops the analyses that the pass outdates.
    llvm::ModulePassManager manager;
    manager.addPass(std::move(pass));
    manager.run(replay.module(), replay.moduleAnalyses());
}

} // namespace

Stage stageOf(const LoaderFiles& profiles) {
    return profiles.sample.empty() ? Stage::Instr : profiles.probeNames.empty() ? Stage::Lines : Stage::Probes;
}

void loadProfiles(Replay& replay, const LoaderFiles& profiles) {
    const UnitSource& source = replay.header().source;
    if (!profiles.instr.empty())
        runPass(replay, llvm::PGOInstrumentationUse(profiles.instr, profiles.remapping));
    if (!profiles.sample.empty())
        runPass(replay, llvm::SampleProfileLoaderPass(profiles.sample, profiles.remapping, phaseOf(source)));
    if (profiles.memory.empty())
        return;
    if (!profiles.sample.empty() && !source.asIs)
        advanceToMemProf(replay, profiles);
    runPass(replay, llvm::MemProfUsePass(profiles.memory));
}

void promoteValues(Replay& replay) {
    // Samples name local targets without their file, as LTO does.
    const bool isSampled = llvm::ProfileSummaryInfo(replay.module()).hasSampleProfile();
    runPass(replay, llvm::PGOIndirectCallPromotion(/*IsInLTO=*/isSampled, /*SamplePGO=*/isSampled));
    runPass(replay, llvm::createModuleToFunctionPassAdaptor(llvm::PGOMemOPSizeOpt()));
}

} // namespace pgolens
