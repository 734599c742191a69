#include "core/annotate/ProfilePasses.h"

#include "core/support/Format.h"
#include "core/toolchain/LlvmOptions.h"
#include "core/toolchain/Pipeline.h"
#include "core/toolchain/Replay.h"

#include <llvm/Analysis/ProfileSummaryInfo.h>
#include <llvm/Support/VirtualFileSystem.h>
#include <llvm/Transforms/IPO/SampleProfile.h>
#include <llvm/Transforms/Instrumentation/MemProfUse.h>
#include <llvm/Transforms/Instrumentation/PGOInstrumentation.h>

namespace pgolens {
namespace {

llvm::ThinOrFullLTOPhase phaseOf(const UnitSource& source) {
    using Phase = llvm::ThinOrFullLTOPhase;
    return source.lto == "thin"   ? Phase::ThinLTOPreLink
           : source.lto == "full" ? Phase::FullLTOPreLink
                                  : Phase::None;
}

/// Takes the module from the front end or from just after the sample loader to the MemProf loader, which
/// comes after the pre-inliner.
void advanceToMemProf(Replay& replay, const LoaderFiles& profiles) {
    const bool isSampled = !profiles.sample.empty();
    llvm::PassBuilder builder(
        replay.target(), llvm::PipelineTuningOptions(),
        llvm::PGOOptions(profiles.sample, "", "", profiles.memory,
                         isSampled ? llvm::PGOOptions::SampleUse : llvm::PGOOptions::NoAction));
    Pipeline pipeline(defaultPipeline(builder, replay.header().source));
    pipeline.remove("PGOIndirectCallPromotion");
    // Without optimisation, the pipeline has no MemProf loader and nothing to catch up on.
    if ((!isSampled || pipeline.startAfter("SampleProfileLoaderPass")) &&
        pipeline.endBefore("MemProfUsePass"))
        pipeline.run(replay.module(), replay.moduleAnalyses());
}

/// What keeps IR in this state from the loaders; empty if nothing does.
llvm::StringRef objectionTo(IrState state) {
    switch (state) {
    case IrState::Optimized:
        return "is already optimised";
    case IrState::Instrumented:
        return "is instrumented";
    case IrState::Annotated:
        return "already has a profile";
    default:
        return {};
    }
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
    if (profiles.isCsLayer)
        return Stage::CsInstr;
    if (!profiles.frontEnd.empty())
        return Stage::FrontEnd;
    return profiles.sample.empty()       ? Stage::Instr
           : profiles.probeNames.empty() ? Stage::Lines
                                         : Stage::Probes;
}

Error checkFit(const Replay& replay, const LoaderFiles& profiles, std::vector<std::string>& warnings) {
    const Unit& unit = replay.header();
    if (unit.source.asIs && !replay.compilation().isByOtherRelease)
        return Error::success();
    const auto warn = [&](const llvm::Twine& cause, llvm::StringRef diagnosis) {
        warnings.push_back(printable(llvm::toString(fileProblem(unit.source.path, cause, diagnosis))));
    };
    if (const llvm::StringRef objection = objectionTo(unit.givenState); !objection.empty())
        warn("this IR " + objection + "; the loaders need it as the front end leaves it", "wrong-stage");
    if (profiles.instr.empty() || unit.compilerVersion == 0 || unit.compilerVersion == LLVM_VERSION_MAJOR)
        return Error::success();

    const std::string cause = llvm::formatv(
        "this code is for clang {0}, whose counters LLVM {1}'s loader may take in another order; "
        "give that clang the result of 'pgolens repair' instead",
        unit.compilerVersion, LLVM_VERSION_MAJOR);
    if (replay.compilation().isByOtherRelease)
        return fileProblem(unit.source.path, cause, "compiler-differs");
    warn(cause, "compiler-differs");
    return Error::success();
}

Error loadProfiles(Replay& replay, const LoaderFiles& profiles) {
    const UnitSource& source = replay.header().source;
    const std::string& remapping =
        profiles.remapping.empty() ? replay.compilation().remappingFile : profiles.remapping;
    // The replay leaves the options of another release alone.
    if (replay.compilation().isByOtherRelease)
        if (Error error = applyKnownLlvmOptions(replay.header().loaderOptions))
            return error;
    if (!profiles.instr.empty())
        runPass(replay, llvm::PGOInstrumentationUse(profiles.instr, remapping, profiles.isCsLayer));
    if (!profiles.sample.empty())
        runPass(replay, llvm::SampleProfileLoaderPass(profiles.sample, remapping, phaseOf(source)));
    // Clang has no MemProf loader at -O0.
    if (!profiles.memory.empty() && (source.asIs || source.optLevel != "0")) {
        if ((!profiles.sample.empty() && !source.asIs) || !profiles.frontEnd.empty())
            advanceToMemProf(replay, profiles);
        runPass(replay, llvm::MemProfUsePass(profiles.memory));
    }
    return Error::success();
}

void promoteValues(Replay& replay) {
    // Samples name local targets without their file, as LTO does.
    const bool isSampled = llvm::ProfileSummaryInfo(replay.module()).hasSampleProfile();
    runPass(replay, llvm::PGOIndirectCallPromotion(/*IsInLTO=*/isSampled, /*SamplePGO=*/isSampled));
    runPass(replay, llvm::createModuleToFunctionPassAdaptor(llvm::PGOMemOPSizeOpt()));
}

} // namespace pgolens
