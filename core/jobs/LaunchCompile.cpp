#include "core/jobs/BuildEnvironment.h"
#include "core/jobs/LaunchJob.h"
#include "core/jobs/RepairJob.h"
#include "core/load/revision/UnitCommits.h"
#include "core/program/PluginFacts.h"
#include "core/program/Snapshot.h"
#include "core/support/Files.h"
#include "core/toolchain/Programs.h"
#include "core/toolchain/clang/CommandLine.h"
#include "core/toolchain/clang/CompileDatabase.h"
#include "core/toolchain/clang/Macros.h"
#include "core/toolchain/clang/PluginOrder.h"

#include <llvm/Config/llvm-config.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>

namespace pgolens {
namespace {

namespace fs = llvm::sys::fs;

/// Another launcher may send the compilation to a machine that lacks the plugin.
bool staysHere(llvm::ArrayRef<std::string> command, const std::string& compiler) {
    const auto isCcache = [](llvm::StringRef word) { return llvm::sys::path::filename(word) == "ccache"; };
    llvm::SmallString<256> program;
    return llvm::all_of(command.take_until([&](const std::string& word) { return word == compiler; }),
                        isCcache) &&
           llvm::sys::Process::GetEnv("CCACHE_PREFIX").value_or("").empty() &&
           !fs::real_path(findProgram(compiler, "."), program) &&
           !isAnyOf(llvm::sys::path::filename(program), {"distcc", "icecc", "sccache", "buildcache"});
}

bool tracksLocations(const FrontEndJob& job) {
    return job.has({"-debug-info-kind=*", "-fprofile-sample-use=*", "-Rpass*", "-opt-record-*"});
}

/// Whether source positions in the IR would show in the object file.
bool writesIr(const FrontEndJob& job) {
    return !job.lto().empty() || job.has({"-emit-llvm*", "-fembed-bitcode=*"});
}

/// One compilation with the plugin, and the rest of its snapshot.
class PluginCompile {
public:
    PluginCompile(ClangCommand compile, const SnapshotRequest& request, Job& job)
        : compile_(std::move(compile)), order_{compile_.jobs.front()}, request_(request), job_(job) {
        code_ = {.units = compile_.build.units, .otherFiles = compile_.build.files};
        code_.units.front().role = request.codeOptions.role;
    }

    /// Returns whether there is anything for the plugin to do.
    Expected<bool> plan() {
        if (Error error = plainStages(code_, request_).moveInto(wanted_))
            return error;
        const std::set<Stage> run = stagesRunBy(order_.job);
        if (const std::optional<ProfileKind> kind = request_.profileOptions.kind;
            kind && traitsOf(*kind).earlierLayer) {
            if (!run.contains(traitsOf(*kind).stage))
                return fileProblem(code_.units.front().path,
                                   "its command neither makes nor uses the CS layer; compile with "
                                   "-fprofile-use and -fcs-profile-generate, or save another kind");
            wanted_.insert(traitsOf(*kind).stage);
        }
        // Repair needs source positions more than a build needs speed.
        const bool lacksPositions = !tracksLocations(order_.job) && writesIr(order_.job);
        for (const Stage stage : run)
            if (wanted_.contains(stage) && (!lacksPositions || stage == Stage::CsInstr))
                order_.stages.insert(stage);
        return !order_.stages.empty();
    }

    bool needsPlugin() const { return wanted_.contains(Stage::CsInstr); }

    /// Without `isHere`, the command runs as it is.
    Error run(Words command, bool isHere, BuildEnvironment environment) {
        Expected<TemporaryFolder> folder = TemporaryFolder::create();
        if (!folder)
            return folder.takeError();
        if (Error error = writeOrder(order_, folder->path()))
            return error;
        environment.setPluginFolder(folder->path());
        // Users spell the flag without -Xclang. So a cache keeps this result from their commands, for which a
        // hit would leave no snapshot.
        for (const std::string& flag : isHere ? pluginFlags() : Words())
            appendFlags(command, {"-Xclang", flag});
        if (Error error = environment.run(command))
            return error;

        const std::string saved = orderedSnapshotIn(folder->path());
        if (!fs::exists(saved) && needsPlugin())
            if (Error error = compileAgain(*folder, environment))
                return error;
        if (Error error = fs::exists(saved) ? take(saved) : Error::success())
            return error;
        const auto byPlugin = llvm::to_vector_of<Stage>(llvm::make_first_range(facts_));
        if (Error error = addMissingStages(*folder))
            return error;
        if (Error error = complete(byPlugin))
            return error;
        Snapshot snapshot;
        for (auto& [stage, unit] : facts_)
            snapshot.units[stage] = {std::make_shared<const Unit>(std::move(unit))};
        return writeSnapshot(snapshot, compile_.object + ".pgosnap", job_);
    }

private:
    /// For the front end.
    Words pluginFlags() const {
        Words flags = {"-fpass-plugin=" + pluginPath()};
        // Naming a format for remarks makes clang keep source positions, and emit neither those nor remarks.
        if (!tracksLocations(order_.job) && !writesIr(order_.job))
            flags.insert(flags.end(), {"-opt-record-format", "yaml"});
        return flags;
    }

    /// Without the profile, only the plugin can save the CS stage.
    Error compileAgain(const TemporaryFolder& folder, const BuildEnvironment& environment) const {
        FrontEndJob job = order_.job;
        job.removeOutputs();
        job.add(pluginFlags());
        if (Error error = environment.run(
                job.command({"-w", "-emit-llvm-bc", "-fno-temp-file", "-o", folder.file("unit.bc")})))
            return error;
        if (fs::exists(orderedSnapshotIn(folder.path())))
            return Error::success();
        return fileProblem(code_.units.front().path, "the compiler plugin has not saved its CS stage");
    }

    Error take(const std::string& path) {
        Expected<SnapshotFile> file = SnapshotFile::open(path);
        if (!file)
            return file.takeError();
        for (const Stage stage : file->stages()) {
            Expected<std::vector<Unit>> units = file->unitsAt(stage, job_);
            if (!units)
                return units.takeError();
            for (Unit& unit : *units)
                facts_[stage] = std::move(unit);
        }
        return Error::success();
    }

    Error addMissingStages(const TemporaryFolder& folder) {
        std::set<Stage> missing = wanted_;
        std::erase_if(missing, [this](Stage stage) { return facts_.contains(stage); });
        if (missing.empty())
            return Error::success();
        const std::string path = folder.file("rest.pgosnap");
        Expected<std::vector<FailedUnit>> failed =
            snapshotCode(code_, missing, {}, path, request_.codeOptions, job_);
        if (Error error = failed ? checkAllUnitsRead(*failed) : failed.takeError())
            return error;
        return take(path);
    }

    /// Adds what the plugin cannot know. Another stage has it, if there is one.
    Error complete(llvm::ArrayRef<Stage> byPlugin) {
        const auto other = llvm::find_if(
            facts_, [byPlugin](const auto& entry) { return !llvm::is_contained(byPlugin, entry.first); });
        const std::string commit = other == facts_.end() ? commitOfDependencies() : other->second.commit;
        for (const Stage stage : byPlugin)
            facts_[stage].commit = commit;
        // A run of the preprocessor costs more than the plugin does, but little beside another stage.
        return other != facts_.end() && !byPlugin.empty() ? addMacrosOfFiles(byPlugin) : Error::success();
    }

    std::string commitOfDependencies() const {
        const std::string rule = order_.job.valueOf("-dependency-file");
        if (!fs::is_regular_file(rule))
            return {};
        Expected<std::unique_ptr<llvm::MemoryBuffer>> text = readFile(rule);
        if (!text) {
            llvm::consumeError(text.takeError());
            return {};
        }
        Unit unit{.source = code_.units.front()};
        for (const std::string& file : prerequisitesOf((*text)->getBuffer()))
            unit.inputs.emplace_back(absolutePath(file));
        return unit.inputs.empty() ? std::string() : UnitCommits().of(unit);
    }

    Error addMacrosOfFiles(llvm::ArrayRef<Stage> stages) {
        FrontEndJob job = order_.job;
        job.removeOutputs();
        job.includeHeadersThemselves();
        Expected<ProcessResult> text = runTool(job.command({"-w", "-E", "-dD", "-o", "-"}));
        if (!text)
            return text.takeError();
        if (!text->failure.empty())
            return fileProblem(code_.units.front().path, "it does not compile: " + causeOf(*text));
        const std::vector<Macro> macros = macrosIn(text->output);
        for (const Stage stage : stages) {
            facts_[stage].build.macros = macros;
            std::erase(facts_[stage].build.profileFlags, Name(pluginMark));
        }
        return Error::success();
    }

    ClangCommand compile_;
    PluginOrder order_;
    const SnapshotRequest& request_;
    Job& job_;
    CodeList code_;
    std::set<Stage> wanted_;
    /// The unit at each stage that has been saved.
    std::map<Stage, Unit> facts_;
};

} // namespace

Expected<bool> launchCompile(llvm::ArrayRef<std::string> command, bool usesPlugin,
                             const SnapshotRequest& request, Job& job) {
    const BuildEnvironment environment;
    // A command that cannot be read fails later, and after the compiler has had its say.
    std::optional<ClangCommand> compile =
        usesPlugin ? llvm::expectedToOptional(readClangCommand(command, {})) : std::nullopt;
    if (compile && compile->jobs.size() == 1 && compile->version == LLVM_VERSION_MAJOR &&
        !isClStyle(compile->words) && fs::exists(pluginPath())) {
        const bool isHere = staysHere(command, compile->words.front());
        PluginCompile withPlugin(std::move(*compile), request, job);
        Expected<bool> hasWork = withPlugin.plan();
        if (!hasWork)
            return hasWork.takeError();
        if (*hasWork) {
            if (Error error = withPlugin.run(command.vec(), isHere, environment))
                return error;
            return true;
        }
    }
    if (Error error = environment.run(command))
        return error;
    return false;
}

} // namespace pgolens
