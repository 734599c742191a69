#include "core/toolchain/Replay.h"

#include "core/toolchain/FrontEndCounters.h"
#include "core/toolchain/LlvmOptions.h"
#include "core/toolchain/Pipeline.h"
#include "core/toolchain/Provenance.h"
#include "core/toolchain/ReadModule.h"
#include "core/toolchain/SampleSetup.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Analysis/BranchProbabilityInfo.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Transforms/Instrumentation/PGOInstrumentation.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace pgolens {
namespace {

llvm::PGOOptions profileOptions(const llvm::Module& module, Stage stage, bool wantsProbes) {
    // The loader never runs, so the profile is never opened.
    if (stage == Stage::CsInstr)
        return {"", "counters", "", "", llvm::PGOOptions::IRUse, llvm::PGOOptions::CSIRInstr};
    llvm::PGOOptions options("profile", "", "", "",
                             stage == Stage::Instr ? llvm::PGOOptions::IRInstr : llvm::PGOOptions::SampleUse);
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
    if ((stage == Stage::Lines || stage == Stage::Probes) && !replay->isAtLoader())
        enableSampleProfiles(replay->module());
    if (stage == Stage::Probes && source.driver == Driver::None && !replay->isAtLoader())
        replay->header_.pendingSuffix = nameAsProbeBuild(replay->module(), profileNames);
    replay->target_ = targetOf(replay->module());
    replay->setUpPasses();
    if (!replay->isAtLoader())
        if (Error error = replay->runToLoader())
            return error;
    return replay;
}

std::unique_ptr<Replay> Replay::borrow(llvm::Module& module, const UnitSource& source, Stage stage,
                                       Compilation compilation, InlinedFunctions inlined) {
    std::unique_ptr<Replay> replay(new Replay(source, stage));
    replay->module_ = &module;
    replay->compilation_ = std::move(compilation);
    replay->compilation_.isAtLoader = true;
    replay->inlined_ = std::move(inlined);
    replay->fillHeader();
    replay->setUpPasses();
    return replay;
}

void Replay::fillHeader() {
    UnitSource& source = header_.source;
    describeProvenance(*module_, header_);
    source.optLevel = compilation_.optLevel;
    source.lto = compilation_.lto;
    header_.build = compilation_.build;
    header_.isFromCommand = source.driver != Driver::None;
    if (header_.isFromCommand) {
        // What the IR looks like is only a guess, and the toolchain knows.
        header_.givenState = compilation_.isAtLoader || header_.givenState != IrState::ForO0
                                 ? IrState::FrontEnd
                                 : IrState::ForO0;
        header_.compilerVersion = compilation_.llvmVersion;
    }
    // IR for these stages is meant to have counters, or a profile.
    if (stage_ == Stage::FrontEnd || stage_ == Stage::CsInstr)
        header_.givenState = IrState::FrontEnd;
    header_.loaderOptions = compilation_.llvmOptions;
    llvm::append_range(header_.loaderOptions, source.llvmOptions);
}

Error Replay::load() {
    const UnitSource& source = header_.source;
    if (Error error =
            toolchainOf(source.driver).makeIr(source, stage_, context_, compilation_).moveInto(ownModule_))
        return error;
    module_ = ownModule_.get();
    fillHeader();

    // Another release has run its own passes with its own options, whose values this LLVM need not accept.
    if (compilation_.isByOtherRelease) {
        if (stage_ != Stage::FrontEnd)
            instrumentations_ = removeInstrumentation(*module_);
        // This one says how the IR's discriminators are to be read.
        const auto isAboutDiscriminators = [](llvm::StringRef option) {
            return option.ltrim('-').starts_with("enable-fs-discriminator");
        };
        return applyLlvmOptions(llvm::filter_to_vector(header_.loaderOptions, isAboutDiscriminators));
    }
    if (Error error = header_.isFromCommand ? applyKnownLlvmOptions(header_.loaderOptions)
                                            : applyLlvmOptions(header_.loaderOptions))
        return fileProblem(source.path, llvm::toString(std::move(error)));
    return Error::success();
}

void Replay::setUpPasses() {
    optNone_.registerCallbacks(callbacks_);
    builder_.emplace(target_.get(), llvm::PipelineTuningOptions(),
                     profileOptions(*module_, stage_, compilation_.insertsProbes), &callbacks_);
    builder_->registerModuleAnalyses(moduleAnalyses_);
    builder_->registerCGSCCAnalyses(callGraphAnalyses_);
    builder_->registerFunctionAnalyses(functionAnalyses_);
    builder_->registerLoopAnalyses(loopAnalyses_);
    builder_->crossRegisterProxies(loopAnalyses_, functionAnalyses_, callGraphAnalyses_, moduleAnalyses_);
}

Error Replay::runToLoader() {
    // At the CS stage only the input of a link gets here: a compiler gives the IR at the loader itself.
    const bool isLink = stage_ == Stage::CsInstr;
    Pipeline pipeline((isLink ? thinLinkPipeline : defaultPipeline)(*builder_, header_.source));
    if (!pipeline.endBefore(isLink || stage_ == Stage::Instr ? "PGOInstrumentationGen"
                                                             : "SampleProfileLoaderPass"))
        return fileProblem(header_.source.path, "with these LLVM options, the pipeline loads no profile");
    std::optional<InliningLog> log;
    if (stage_ == Stage::Instr && !module_->getNamedMetadata("llvm.dbg.cu"))
        log.emplace(context_, inlined_);
    pipeline.run(*module_, moduleAnalyses_);
    return Error::success();
}

void Replay::findCounters() {
    if (stage_ == Stage::FrontEnd) {
        instrumentations_ = removeFrontEndCounters(*module_);
    } else if (stage_ == Stage::CsInstr && !compilation_.isByOtherRelease && header_.source.optLevel != "0") {
        // The edges that instrumentation splits are known by their names, which earlier passes give too.
        for (llvm::Function& function : *module_)
            for (llvm::BasicBlock& block : function)
                block.setName("");
        llvm::PGOInstrumentationGen(llvm::PGOInstrumentationType::CSFDO).run(*module_, moduleAnalyses_);
        instrumentations_ = removeInstrumentation(*module_);
    } else {
        return;
    }
    moduleAnalyses_.invalidate(*module_, llvm::PreservedAnalyses::none());
}

const Instrumentation* Replay::instrumentationOf(const llvm::Function& function) const {
    const auto found = instrumentations_.find(&function);
    return found == instrumentations_.end() ? nullptr : &found->second;
}

void Replay::prepareBlocks(llvm::Function& function) {
    const auto branchesIndirectly = [](const llvm::BasicBlock& block) {
        return llvm::isa<llvm::IndirectBrInst>(block.getTerminator());
    };
    if (stage_ != Stage::Instr || compilation_.isByOtherRelease ||
        llvm::none_of(function, branchesIndirectly))
        return;
    // Instrumentation goes on with the estimates and loops from before the split, so they are kept.
    llvm::SplitIndirectBrCriticalEdges(
        function, /*IgnoreBlocksWithoutPHI=*/false,
        &functionAnalyses_.getResult<llvm::BranchProbabilityAnalysis>(function),
        &functionAnalyses_.getResult<llvm::BlockFrequencyAnalysis>(function));
}

} // namespace pgolens
