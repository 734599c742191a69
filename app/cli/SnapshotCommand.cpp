#include "app/cli/SharedOptions.h"
#include "core/jobs/LaunchJob.h"
#include "core/support/Files.h"

#include <llvm/ADT/StringExtras.h>

namespace pgolens {
namespace {

class SnapshotCommand final : public Command {
public:
    void declareOptions(CLI::App& command) override {
        command
            .add_option("CODE", code_,
                        "compile_commands.json, Cargo.toml, IR files, their folders, or snapshots")
            ->type_name("");
        CLI::Option* output = command.add_option("-o,--output", output_, "The snapshot")->type_name("OUT");
        addRepeatable(command, "-p,--profile", profiles_, "PROFILE",
                      "A profile of this code; the snapshot is then a baseline for no other");
        declareKind(command, profileOptions_.kind, "Save only what one kind of profile needs");
        command
            .add_option("--binary", profileOptions_.binary, "The profiled program, for a raw MemProf profile")
            ->type_name("FILE");

        const std::string group = "Build steps";
        CLI::Option* list =
            command.add_option("--list", list_, "Take more CODE from this file, one path on each line")
                ->type_name("FILE")
                ->group(group);
        command.add_flag("--command", isCommand_, "CODE is one compile command, given after --")
            ->excludes(list)
            ->group(group);
        CLI::Option* launch =
            command
                .add_flag("--launch", launches_,
                          "As --command, but run it first, and save the snapshot as its OBJECT.pgosnap")
                ->excludes(list, output)
                ->group(group);
        declareCodeOptions(command, options_);
        command
            .add_flag("--plugin", usesPlugin_,
                      "With --launch: have the compiler plugin save the stages that the command runs")
            ->needs(launch)
            ->excludes("--profile", "--clang", "--mllvm")
            ->group(group);
        command
            .add_flag("--launch-link", launchesLink_,
                      "CODE is a link command: run it, and save its CS stage as OUTPUT.link.pgosnap")
            ->excludes(launch, list, output)
            ->group(group);
    }

    Expected<ExitStatus> run(Job& job) override {
        if (Error error = completeArguments())
            return error;
        if (launchesLink_)
            return finish(launchLink(code_, job));
        // Without a profile, a snapshot may as well be meant as today's code.
        options_.role = profiles_.empty() ? BuildRole::ByCommand : BuildRole::Training;
        if (launches_) {
            Expected<bool> isSaved =
                launchCompile(code_, usesPlugin_, {{}, profiles_, profileOptions_, options_}, job);
            if (!isSaved)
                return isSaved.takeError();
            if (*isSaved)
                return ExitStatus::Done;
        }
        std::string object;
        Expected<CodeList> code =
            isCommand_ || launches_ ? listCommand(code_, options_, object) : listCode(code_, options_);
        if (!code)
            return code.takeError();
        // A launcher also meets commands that compile no unit, as for a precompiled header.
        if (code->units.empty() && code->snapshots.empty() && code->failedUnits.empty())
            return launches_ ? Expected<ExitStatus>(ExitStatus::Done)
                             : problem("the command compiles no C or C++ source file");

        if (launches_)
            output_ = object + ".pgosnap";
        std::vector<std::string> inputs = code->files();
        llvm::append_range(inputs, profiles_);
        inputs.insert(inputs.end(), {list_, profileOptions_.binary});
        if (Error error = checkNotAnInput(output_, inputs))
            return error;
        return finish(takeSnapshot(std::move(*code), {output_, profiles_, profileOptions_, options_}, job));
    }

private:
    static Expected<ExitStatus> finish(Expected<std::vector<std::string>> warnings) {
        if (!warnings)
            return warnings.takeError();
        for (const std::string& warning : *warnings)
            printMessage("warning: " + warning);
        return ExitStatus::Done;
    }

    Error completeArguments() {
        if (!list_.empty()) {
            Expected<std::unique_ptr<llvm::MemoryBuffer>> list = readFile(list_);
            if (!list)
                return list.takeError();
            const std::string text = normalizeText((*list)->getBuffer());
            for (const llvm::StringRef line : llvm::split(text, '\n'))
                if (!line.trim().empty())
                    code_.push_back(line.str());
        }
        if (code_.empty())
            return list_.empty() ? problem("CODE is required") : fileProblem(list_, "this list is empty");
        return output_.empty() && !launches_ && !launchesLink_ ? problem("--output is required")
                                                               : Error::success();
    }

    std::vector<std::string> code_;
    std::string list_;
    bool isCommand_ = false;
    bool launches_ = false;
    bool usesPlugin_ = false;
    bool launchesLink_ = false;
    std::vector<std::string> profiles_;
    std::string output_;
    CodeOptions options_;
    ProfileOptions profileOptions_;
};

const Commands::Add<SnapshotCommand> registration("snapshot",
                                                  "Save the facts of code as a baseline, or join snapshots");

} // namespace
} // namespace pgolens
