#include "core/toolchain/Replay.h"

#include "core/toolchain/LlvmOptions.h"
#include "core/toolchain/Pipeline.h"
#include "core/toolchain/Provenance.h"
#include "core/toolchain/ReadModule.h"
#include "core/toolchain/SampleSetup.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace pgolens {
namespace {

llvm::PGOOptions profileOptions(const llvm::Module& module, const UnitSource& source, Stage stage) {
    // The loader never runs, so the profile is never opened.
    llvm::PGOOptions options("profile", "", "", "",
                             stage == Stage::Instr ? llvm::PGOOptions::IRInstr : llvm::PGOOptions::SampleUse);
    const bool wantsProbes =
        stage == Stage::Probes ||
        (stage == Stage::Lines && llvm::is_contained(source.command, "-fpseudo-probe-for-profiling"));
    const bool asksForDiscriminators =
        llvm::any_of(module.debug_compile_units(),
                     [](const llvm::DICompileUnit* unit) { return unit->getDebugInfoForProfiling(); });
    // Probes are inserted once, and call probes live in the discriminators.
    options.PseudoProbeForProfiling = wantsProbes && !hasProbes(module);
    options.DebugInfoForProfiling =
        !hasProbes(module) && (asksForDiscriminators || (stage == Stage::Lines && !wantsProbes));
    return options;
}

} // namespace

Replay::Replay(const UnitSource& source, Stage stage) : stage_(stage) {
    header_.source = source;
}

Expected<std::unique_ptr<Replay>> Replay::run(const UnitSource& source, Stage stage,
                                              llvm::ArrayRef<Name> profileNames) {
    std::unique_ptr<Replay> replay(new Replay(source, stage));
    if (Error error = replay->load())
        return error;
    if (stage != Stage::Instr && !replay->isAtLoader())
        enableSampleProfiles(replay->module());
    if (stage == Stage::Probes && source.command.empty() && !replay->isAtLoader())
        replay->header_.pendingSuffix = nameAsProbeBuild(replay->module(), profileNames);
    replay->setUpPasses();
    if (!replay->isAtLoader())
        if (Error error = replay->runToLoader())
            return error;
    return replay;
}

Error Replay::load() {
    const UnitSource& source = header_.source;
    Expected<std::unique_ptr<llvm::Module>> module =
        source.command.empty() ? readModule(source.path, source.path, context_)
                               : runCompiler(source, stage_, context_, compilation_);
    if (!module)
        return module.takeError();
    module_ = std::move(*module);
    describeProvenance(*module_, header_);

    header_.isFromCommand = !source.command.empty();
    header_.loaderOptions = loaderOptionsOf(source, stage_, compilation_.clangVersion);
    // Another clang has run its own passes with its own options, which this LLVM need not know.
    if (compilation_.isByOtherClang) {
        header_.givenState = IrState::FrontEnd;
        header_.compilerVersion = compilation_.clangVersion;
        instrumentations_ = removeInstrumentation(*module_);
        return Error::success();
    }
    if (Error error = applyLlvmOptions(header_.loaderOptions))
        return fileProblem(source.path, llvm::toString(std::move(error)));
    return Error::success();
}

void Replay::setUpPasses() {
    target_ = targetOf(*module_);
    optNone_.registerCallbacks(callbacks_);
    builder_.emplace(target_.get(), llvm::PipelineTuningOptions(),
                     profileOptions(*module_, header_.source, stage_), &callbacks_);
    builder_->registerModuleAnalyses(moduleAnalyses_);
    builder_->registerCGSCCAnalyses(callGraphAnalyses_);
    builder_->registerFunctionAnalyses(functionAnalyses_);
    builder_->registerLoopAnalyses(loopAnalyses_);
    builder_->crossRegisterProxies(loopAnalyses_, functionAnalyses_, callGraphAnalyses_, moduleAnalyses_);
}

Error Replay::runToLoader() {
    Pipeline pipeline(clangPipeline(*builder_, header_.source));
    if (!pipeline.endBefore(stage_ == Stage::Instr ? "PGOInstrumentationGen" : "SampleProfileLoaderPass"))
        return fileProblem(header_.source.path, "with these LLVM options, clang's pipeline loads no profile");
    const auto runPasses = [&] { pipeline.run(*module_, moduleAnalyses_); };
    if (stage_ == Stage::Instr && !module_->getNamedMetadata("llvm.dbg.cu"))
        inlined_ = logInlining(context_, runPasses);
    else
        runPasses();
    return Error::success();
}

const Instrumentation* Replay::instrumentationOf(const llvm::Function& function) const {
    const auto found = instrumentations_.find(&function);
    return found == instrumentations_.end() ? nullptr : &found->second;
}

void Replay::prepareBlocks(llvm::Function& function) {
    const auto branchesIndirectly = [](const llvm::BasicBlock& block) {
        return llvm::isa<llvm::IndirectBrInst>(block.getTerminator());
    };
    if (stage_ != Stage::Instr || compilation_.isByOtherClang || llvm::none_of(function, branchesIndirectly))
        return;
    // Instrumentation goes on with the estimates and loops from before the split, so they are kept.
    llvm::SplitIndirectBrCriticalEdges(
        function, /*IgnoreBlocksWithoutPHI=*/false,
        &functionAnalyses_.getResult<llvm::BranchProbabilityAnalysis>(function),
        &functionAnalyses_.getResult<llvm::BlockFrequencyAnalysis>(function));
}

} // namespace pgolens
