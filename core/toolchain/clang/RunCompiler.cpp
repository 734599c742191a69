#include "core/toolchain/clang/RunCompiler.h"

#include "core/support/Files.h"
#include "core/toolchain/LlvmOptions.h"
#include "core/toolchain/Programs.h"
#include "core/toolchain/ReadModule.h"
#include "core/toolchain/clang/Driver.h"
#include "core/toolchain/clang/JobFacts.h"
#include "core/toolchain/clang/Macros.h"
#include "core/toolchain/clang/OverlayFile.h"
#include "core/toolchain/clang/PrecompiledHeader.h"
#include "core/toolchain/clang/SharedOutput.h"
#include "core/toolchain/clang/StageJob.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>

namespace pgolens {
namespace {

namespace fs = llvm::sys::fs;

/// Earlier releases have another pass manager, which prints under other names.
constexpr unsigned oldestClang = 13;
constexpr llvm::StringLiteral macroFlag = "-debug-info-macro";

/// Whether LLVM's default pipeline is all that runs before the loader. Plugins, sanitizers and the rest add
/// passes of their own, and clang defines some LLVM options itself.
bool canBeReplayed(const FrontEndJob& job) {
    return !job.has({"-fpass-plugin=*", "-load", "-fsanitize=*", "-fobjc-arc", "-funified-lto",
                     "-ffat-lto-objects"}) &&
           llvm::all_of(job.valuesOf("-mllvm"), isLlvmOption);
}

/// The first module that `-print-before` or `-print-after` wrote; empty if there is none.
llvm::StringRef moduleDumpIn(llvm::StringRef log) {
    const llvm::StringRef text = log.substr(log.find("; ModuleID = "));
    return text.take_front(std::min(text.find("\n*** IR Dump"), text.find("\n; *** IR Dump")));
}

Expected<ProcessResult> run(const Words& command) {
    Expected<ProcessResult> result = runTool(command);
    if (result && !result->failure.empty())
        return problem("it does not compile: " + causeOf(*result));
    return result;
}

class Compiler {
public:
    Compiler(const UnitSource& source, Stage stage, const TemporaryFolder& scratch, Compilation& compilation)
        : source_(source), stage_(stage), scratch_(scratch), compilation_(compilation) {
        if (source.overlay)
            overlay_.emplace(*source.overlay, scratch.file("overlay.yaml"));
    }

    /// Returns the path of the IR.
    Expected<std::string> compile() {
        Words command = source_.command;
        const std::string goneInput = overlay_ ? overlay_->standInForInput(command, source_.path) : "";
        Expected<ClangDriver> driver = ClangDriver::create(command, source_.directory);
        if (!driver)
            return driver.takeError();
        Expected<DriverPlan> plan = driver->plan();
        if (!plan)
            return plan.takeError();
        if (plan->version < oldestClang)
            return problem("clang " + llvm::Twine(plan->version) + " is too old: pgolens needs clang " +
                               llvm::Twine(oldestClang) + " or later",
                           "compiler-differs");
        Expected<StageJob> staged = stageJobOf(*driver, *plan, source_, stage_);
        if (!staged)
            return staged.takeError();
        FrontEndJob& job = staged->job;
        if (!goneInput.empty())
            job.setInput(goneInput);
        job.removeOutputs();
        FrontEndJob asBuilt = job;
        job.includeHeadersThemselves();
        if (Error error = describe(*plan, *staged))
            return error;

        if (stage_ == Stage::CsInstr && !compilation_.lto.empty())
            return emptyModule();

        // Clang would take a "%" in the name of its temporary file for a random letter.
        for (FrontEndJob* each : {&job, &asBuilt})
            each->add({"-w", "-fno-temp-file", "-fmodules-cache-path=" + scratch_.file("modules")});
        if (Error error = overlay_ ? overlay_->addTo(job) : Error::success())
            return error;
        // Debug information can list the macros, which saves a run of the preprocessor.
        recordsMacros_ = !overlay_ && !compilation_.isAtLoader;
        Expected<std::string> ir = emitUnit(*staged, std::move(asBuilt));
        job_ = std::move(job);
        return ir;
    }

    /// Of the module that `compile` made. This takes their record out of it, unless the build asks for one.
    Error findMacros(llvm::Module& module) {
        if (!job_)
            return Error::success();
        std::optional<std::vector<Macro>> macros = recordsMacros_ ? macrosIn(module, *job_) : std::nullopt;
        if (llvm::NamedMDNode* units = module.getNamedMetadata("llvm.dbg.cu");
            units && !job_->has({macroFlag}))
            for (llvm::MDNode* unit : units->operands())
                llvm::cast<llvm::DICompileUnit>(unit)->replaceMacros({});
        if (!macros) {
            Expected<ProcessResult> text = run(job_->command({"-E", "-dD", "-o", "-"}));
            if (!text)
                return text.takeError();
            macros = macrosIn(text->output);
        }
        compilation_.build.macros = std::move(*macros);
        return Error::success();
    }

private:
    /// By the quickest way that is exact. `asBuilt` has the build's precompiled header, and `staged` has not.
    Expected<std::string> emitUnit(StageJob& staged, FrontEndJob asBuilt) {
        const std::optional<PrecompiledHeader> header =
            overlay_ ? std::nullopt : PrecompiledHeader::of(asBuilt);
        // The macros of a precompiled header are not on record.
        recordsMacros_ = recordsMacros_ && (!header || header->isSystemHeader());
        const SharedOutput shared(overlay_ || compilation_.isAtLoader ? "" : source_.sharedFolder, staged.job,
                                  stage_);
        if (const std::optional<std::vector<std::string>> files = shared.take(bitcode())) {
            llvm::append_range(compilation_.dependencies, *files);
            return bitcode();
        }
        const std::size_t named = compilation_.dependencies.size();
        std::optional<std::string> quick =
            header ? emitWith(*header, staged, std::move(asBuilt)) : std::nullopt;
        Expected<std::string> ir = quick ? Expected<std::string>(std::move(*quick)) : emitFromSources(staged);
        if (ir)
            shared.leave(*ir, llvm::ArrayRef(compilation_.dependencies).drop_front(named));
        return ir;
    }

    /// Nothing if the header turns out not to serve.
    std::optional<std::string> emitWith(const PrecompiledHeader& header, StageJob staged,
                                        FrontEndJob asBuilt) {
        staged.job = std::move(asBuilt);
        const std::optional<std::string> ir = llvm::expectedToOptional(emitIr(staged));
        std::vector<std::string> files = includedFiles(scratch_.file("unit.d"), scratch_.path());
        if (!ir || !header.wasValid(files, source_.path))
            return std::nullopt;
        // Building it again changes no fact.
        std::erase(files, header.path());
        llvm::append_range(compilation_.dependencies, files);
        return ir;
    }

    Expected<std::string> emitFromSources(StageJob& staged) {
        Expected<std::string> ir = emitIr(staged);
        if (!ir && dropAddedUniqueNames(staged)) {
            llvm::consumeError(ir.takeError());
            ir = emitIr(staged);
        }
        if (!ir)
            return ir;
        addIncludedFiles();
        // A link that only the compilation has shown led around the overlay, to a file of today's.
        while (overlay_ && overlay_->addSpellings(compilation_.dependencies)) {
            if (Error error = overlay_->write())
                return error;
            if (Error error = emitIr(staged).takeError())
                return error;
            addIncludedFiles();
        }
        return ir;
    }

    Error describe(const DriverPlan& plan, const StageJob& staged) {
        const FrontEndJob& job = staged.job;
        compilation_.llvmVersion = plan.version;
        compilation_.isByOtherRelease = plan.version != LLVM_VERSION_MAJOR;
        compilation_.isAtLoader =
            compilation_.isByOtherRelease || !canBeReplayed(job) || stage_ == Stage::CsInstr;
        compilation_.optLevel = job.optLevel();
        compilation_.lto = job.lto();
        compilation_.llvmOptions = staged.olderDefaults;
        llvm::append_range(compilation_.llvmOptions, job.valuesOf("-mllvm"));
        compilation_.insertsProbes = job.has({"-fpseudo-probe-for-profiling"});
        compilation_.dependencies = plan.configurationFiles;
        addNamedFiles(job);

        if (Error error = buildFactsOf(staged.own).moveInto(compilation_.build))
            return error;
        if (source_.linkFlags)
            compilation_.build.linkFlags.emplace(source_.linkFlags->begin(), source_.linkFlags->end());
        compilation_.remappingFile = remappingFileOf(job);
        return Error::success();
    }

    /// Plugins, imported modules, lists of functions: whatever file an option names, but for the profile.
    void addNamedFiles(const FrontEndJob& job) {
        compilation_.dependencies.push_back(source_.path);
        for (const FrontEndJob::Option& option : job.options()) {
            if (isAnyOf(option.front(),
                        {"-fprofile-instrument-*", "-fprofile-sample-use=*", "-main-file-name"}))
                continue;
            for (const llvm::StringRef word : option)
                if (const llvm::StringRef value = word.substr(word.rfind('=') + 1);
                    fs::is_regular_file(value))
                    compilation_.dependencies.push_back(absolutePath(value));
        }
    }

    void addIncludedFiles() {
        llvm::append_range(compilation_.dependencies,
                           includedFiles(scratch_.file("unit.d"), scratch_.path()));
    }

    /// For a unit whose code gets to the stage only in the link.
    Expected<std::string> emptyModule() const {
        const std::string file = scratch_.file("unit.ll");
        if (Error error = writeFile(file, "source_filename = \"\"\n"))
            return error;
        return file;
    }

    std::string bitcode() const { return scratch_.file("unit.bc"); }

    Expected<ProcessResult> emit(const FrontEndJob& job, Words flags) const {
        flags.insert(flags.end(),
                     {"-emit-llvm-bc", "-o", bitcode(), "-dependency-file", scratch_.file("unit.d"), "-MT",
                      "unit", "-sys-header-deps", "-module-file-deps"});
        return run(job.command(flags));
    }

    Expected<std::string> emitIr(const StageJob& staged) const {
        if (stage_ == Stage::FrontEnd) {
            // The ways out of clean-up code are known by the name of a variable.
            FrontEndJob job = staged.job;
            job.remove({"-discard-value-names"});
            return emitFrontEnd(job);
        }
        return compilation_.isAtLoader ? emitAtLoader(staged) : emitFrontEnd(staged.job);
    }

    Expected<std::string> emitFrontEnd(const FrontEndJob& job) const {
        // Some passes follow the order of use lists, which bitcode keeps only on request.
        Words flags = {"-disable-llvm-passes", "-emit-llvm-uselists"};
        if (recordsMacros_)
            flags.emplace_back(macroFlag);
        if (Error error = emit(job, std::move(flags)).takeError())
            return error;
        return bitcode();
    }

    Expected<std::string> emitAtLoader(StageJob staged) const {
        // The names of blocks tell which edges instrumentation has split.
        staged.job.remove({"-discard-value-names"});
        Expected<ProcessResult> log =
            emit(staged.job, {"-mllvm", "-print-module-scope", "-mllvm", staged.printOption});
        if (!log)
            return log.takeError();
        const llvm::StringRef text = moduleDumpIn(log->errors);
        if (!text.empty())
            return assemble(staged.job, text);
        // At -O0 there is no CS pass, and in older releases no sample loader. The pipeline's output is as
        // good.
        if (stage_ != Stage::Instr && compilation_.optLevel == "0")
            return bitcode();
        return problem("with this command, clang " + llvm::Twine(compilation_.llvmVersion) +
                           " does not show its IR at the profile loader",
                       "compiler-differs");
    }

    /// LLVM reads the bitcode of older releases, but not their text.
    Expected<std::string> assemble(const FrontEndJob& job, llvm::StringRef text) const {
        const std::string file = scratch_.file("unit.ll");
        if (Error error = writeFile(file, text))
            return error;
        if (!compilation_.isByOtherRelease)
            return file;
        if (Error error =
                run({job.program(), "-cc1", "-triple", job.valueOf("-triple"), "-w", "-disable-llvm-passes",
                     "-emit-llvm-bc", "-fno-temp-file", "-o", bitcode(), "-x", "ir", file})
                    .takeError())
            return error;
        return bitcode();
    }

    const UnitSource& source_;
    Stage stage_;
    const TemporaryFolder& scratch_;
    Compilation& compilation_;
    std::optional<OverlayFile> overlay_;
    /// Without a precompiled header; nothing if no compiler ran.
    std::optional<FrontEndJob> job_;
    bool recordsMacros_ = false;
};

} // namespace

Expected<std::unique_ptr<llvm::Module>> runCompiler(const UnitSource& source, Stage stage,
                                                    llvm::LLVMContext& context, Compilation& compilation) {
    Expected<TemporaryFolder> scratch = TemporaryFolder::create();
    if (!scratch)
        return scratch.takeError();
    const std::string previous = absolutePath(".");
    if (const std::error_code failure = fs::set_current_path(source.directory))
        return fileProblem(source.path, "cannot enter its command's folder " + source.directory + ": " +
                                            failure.message());
    const llvm::scope_exit goBack([&previous] { std::ignore = fs::set_current_path(previous); });

    Compiler compiler(source, stage, *scratch, compilation);
    Expected<std::string> ir = compiler.compile();
    if (!ir)
        return fileProblem(source.path, llvm::toString(ir.takeError()));
    Expected<std::unique_ptr<llvm::Module>> module = readModule(*ir, source.path, context);
    if (Error error = module ? compiler.findMacros(**module) : Error::success())
        return fileProblem(source.path, llvm::toString(std::move(error)));
    return module;
}

} // namespace pgolens
