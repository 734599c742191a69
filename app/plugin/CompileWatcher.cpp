#include "app/plugin/CompiledFiles.h"
#include "app/plugin/Host.h"
#include "app/plugin/LiveFacts.h"
#include "app/plugin/Watcher.h"
#include "core/program/PluginFacts.h"
#include "core/support/Files.h"
#include "core/support/PluginNames.h"
#include "core/toolchain/clang/CompileDatabase.h"
#include "core/toolchain/clang/JobFacts.h"
#include "core/toolchain/clang/Macros.h"
#include "core/toolchain/clang/PluginOrder.h"

#include <llvm/Support/Process.h>

namespace pgolens {
namespace {

namespace fs = llvm::sys::fs;

class CompileWatcher final : public Watcher {
public:
    CompileWatcher(PluginOrder order, std::string output)
        : job_(std::move(order.job)), stages_(std::move(order.stages)), output_(std::move(output)) {}

    ~CompileWatcher() override {
        if (hasBegun_ && !isOver_)
            warnOfNoSnapshot(fileProblem(job_.input(), "the compiler's passes did not come to the profile"));
    }

    Error beforePass(llvm::StringRef pass, llvm::Module& module) override {
        if (isOver_)
            return Error::success();
        Error error = follow(pass, module);
        isOver_ = error || facts_.size() == stages_.size();
        if (error || !isOver_)
            return error;
        return saveUnit(output_, facts_);
    }

private:
    Error follow(llvm::StringRef pass, llvm::Module& module) {
        if (!std::exchange(hasBegun_, true)) {
            if (stages_.contains(Stage::Instr) && !module.getNamedMetadata("llvm.dbg.cu"))
                log_.emplace(module.getContext(), inlined_);
            if (Error error = take(Stage::FrontEnd, module))
                return error;
        }
        if (pass == "SampleProfileLoaderPass")
            return take(stages_.contains(Stage::Probes) ? Stage::Probes : Stage::Lines, module);
        if (hasMetFirstLayer_)
            return countsBlocks(pass) ? take(Stage::CsInstr, module) : Error::success();
        if (!countsBlocks(pass) && pass != "MemProfUsePass")
            return Error::success();
        hasMetFirstLayer_ = true;
        log_.reset();
        if (Error error = take(Stage::Instr, module))
            return error;
        // With LTO the code comes to the CS stage only in the link, and at -O0 there is no such pass.
        if (!job_.lto().empty()) {
            llvm::Module empty("", module.getContext());
            return take(Stage::CsInstr, empty);
        }
        return job_.optLevel() == "0" ? take(Stage::CsInstr, module) : Error::success();
    }

    Error take(Stage stage, llvm::Module& module) {
        if (!stages_.contains(stage))
            return Error::success();
        if (stage == Stage::CsInstr && !module.empty() && !job_.has({"-fprofile-instrument=csllvm"}))
            if (Error error = checkCounterOptions(job_.valueOf("-fprofile-instrument-use-path=")))
                return error;
        Compilation compilation{.dependencies = compiledFilesOf(module, job_),
                                .llvmVersion = LLVM_VERSION_MAJOR,
                                .optLevel = job_.optLevel(),
                                .lto = job_.lto(),
                                .llvmOptions = job_.valuesOf("-mllvm")};
        if (Error error = buildFactsOf(job_).moveInto(compilation.build))
            return error;
        std::vector<std::string> projectFiles = compilation.dependencies;
        std::erase_if(projectFiles, [this](const std::string& file) { return isSystemHeader(file, job_); });
        compilation.build.macros = macrosOfCommand(job_, projectFiles);
        compilation.build.profileFlags.emplace_back(pluginMark);
        const UnitSource source{
            .path = absolutePath(job_.input()), .driver = Driver::Clang, .directory = absolutePath(".")};
        return factsOfLiveModule(module, source, stage, std::move(compilation),
                                 std::exchange(inlined_, InlinedFunctions()))
            .moveInto(facts_[stage]);
    }

    const FrontEndJob job_;
    const std::set<Stage> stages_;
    const std::string output_;
    bool hasBegun_ = false;
    bool hasMetFirstLayer_ = false;
    /// The snapshot is written, or the user has been told why not.
    bool isOver_ = false;
    InlinedFunctions inlined_;
    std::optional<InliningLog> log_;
    std::map<Stage, Unit> facts_;
};

/// Finds out what to save, where no launcher says so. A command may compile several files, and only the
/// module tells which this is.
class Starter final : public Watcher {
public:
    explicit Starter(Words command) : command_(std::move(command)) {}

    Error beforePass(llvm::StringRef pass, llvm::Module& module) override {
        if (Error error = watcher_ ? Error::success() : start(module.getSourceFileName()))
            return error;
        return watcher_->beforePass(pass, module);
    }

private:
    Error start(const std::string& source) {
        if (std::optional<FrontEndJob> job = FrontEndJob::parse(command_))
            return start(*job, job->valueOf("-o"));
        if (llvm::none_of(command_, [](llvm::StringRef word) { return isAnyOf(word, {"-c", "/c", "-S"}); }))
            return fileProblem(source, "its command keeps no object file; compile with -c, and then link");
        Expected<ClangCommand> compile = readClangCommand(command_, {});
        if (!compile) {
            // The driver cannot say where the object goes, but its earlier snapshot must not stay.
            std::ignore = fs::remove(likelyObjectOf(source) + ".pgosnap");
            return compile.takeError();
        }
        if (compile->jobs.size() == 1)
            return start(compile->jobs.front(), compile->object);
        // With several sources there is no -o, and a job that others follow writes a temporary file.
        for (const FrontEndJob& job : compile->jobs)
            if (job.input() == source)
                return start(job, job.has({"-emit-obj", "-emit-llvm*"}) || llvm::is_contained(command_, "-S")
                                      ? job.valueOf("-o")
                                      : likelyObjectOf(source));
        return fileProblem(source, "its command does not compile it from C, C++ or Objective-C");
    }

    std::string likelyObjectOf(llvm::StringRef source) const {
        const auto flag = std::find(command_.rbegin() + 1, command_.rend(), "-o");
        return flag == command_.rend() ? llvm::sys::path::stem(source).str() + ".o" : flag[-1];
    }

    Error start(const FrontEndJob& job, const std::string& object) {
        if (object.empty() || object == "-" || (fs::exists(object) && !fs::is_regular_file(object)))
            return fileProblem(job.input(), "its command keeps no object file");
        // Whatever happens from here on, the snapshot of an earlier object must not stay.
        const std::string output = object + ".pgosnap";
        if (const std::error_code failure = fs::remove(output))
            return fileProblem(output, "cannot replace it: " + failure.message());
        std::set<Stage> stages = stagesRunBy(job);
        if (stages.empty())
            return fileProblem(job.input(), "its command runs no pass that makes or loads a profile; use "
                                            "pgolens snapshot for this build");
        watcher_ = std::make_unique<CompileWatcher>(PluginOrder{job, std::move(stages)}, output);
        return Error::success();
    }

    const Words command_;
    std::unique_ptr<Watcher> watcher_;
};

} // namespace

Expected<std::unique_ptr<Watcher>> watchCompile(const Words& command) {
    // The first step of -save-temps leaves the passes to the next.
    if (hostRunsNoPasses() &&
        llvm::any_of(command, [](llvm::StringRef word) { return word.ltrim('-').starts_with("save-temps"); }))
        return nullptr;
    const std::optional<std::string> folder = llvm::sys::Process::GetEnv(pluginFolderVariable);
    if (!folder)
        return std::make_unique<Starter>(command);
    Expected<PluginOrder> order = readOrder(*folder);
    if (!order)
        return order.takeError();
    return std::make_unique<CompileWatcher>(std::move(*order), orderedSnapshotIn(*folder));
}

} // namespace pgolens
