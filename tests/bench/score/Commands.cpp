#include "score/Commands.h"

#include "core/support/Files.h"
#include "score/Disagreement.h"
#include "score/Score.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/StringSaver.h>

#include <memory>

namespace pgolens::bench {
namespace {

/// An option whose value is several words, quoted as for a shell.
template <typename Target>
CLI::Option* addWords(CLI::App& command, const std::string& name, Target& target, const std::string& help) {
    const auto split = [&target](const std::string& text) {
        llvm::BumpPtrAllocator memory;
        llvm::StringSaver saver(memory);
        llvm::SmallVector<const char*> words;
        llvm::cl::TokenizeGNUCommandLine(text, saver, words);
        target = Words(words.begin(), words.end());
    };
    return command.add_option_function<std::string>(name, split, help)->type_name("'WORDS'");
}

void addScore(CLI::App& app) {
    const auto settings = std::make_shared<ScoreSettings>();
    settings->workload.folder = absolutePath(".");
    settings->pgolens = installedPath("bin/pgolens");
    Words kinds;
    for (const Recipe& recipe : recipes())
        kinds.push_back(recipe.name);

    CLI::App& command =
        *app.add_subcommand("score", "Measure how much of a fresh profile's gain repair keeps");
    command.add_option("OLD", settings->oldDatabase, "The compile database of the old revision")->required();
    command.add_option("NEW", settings->newDatabase, "That of the new revision")->required();
    command.add_option("--work", settings->workFolder, "The folder that keeps finished steps")->required();
    addWords(command, "--run", settings->workload.arguments, "The program's arguments");
    addWords(command, "--short-run", settings->shortRun, "Those of a short run, to top up with");
    command.add_option("--in", settings->workload.folder, "The folder to run it in")
        ->check(CLI::ExistingDirectory);
    addWords(command, "--link", settings->build.linkFlags, "Flags for the linker's driver");
    command.add_option("--exclude", settings->build.exclude, "Leave out the units that match this glob");
    command.add_option("--kind", settings->kinds, "By default all")
        ->delimiter(',')
        ->check(CLI::IsMember(kinds));
    command.add_option("--trainings", settings->trainings, "How often to take samples")
        ->check(CLI::Range(1, 100))
        ->capture_default_str();
    command.add_option("--period", settings->period, "Microseconds between two samples")
        ->check(CLI::PositiveNumber)
        ->capture_default_str();
    command.add_option("--pgolens", settings->pgolens, "The program whose repair is scored");
    command.add_flag_callback(
        "--no-repair", [settings] { settings->pgolens.clear(); }, "Score all but repair");
    command.add_option("--snapshots-by", settings->snapshotsBy,
                       "Repair from snapshots that this pgolens saves");
    command.add_option("--also", settings->otherProfiles, "Score this profile too")->check(CLI::ExistingFile);
    command.add_flag("--quick", settings->isQuick, "Give the disagreement, and build nothing with a profile");
    command.add_option("--top", settings->top, "How many functions to name")->capture_default_str();
    command.add_option("-j,--jobs", settings->build.jobs, "Compilers at once; by default one for each core");
    command.callback([settings] { score(*settings, llvm::outs()); });
}

void addDisagreement(CLI::App& app) {
    struct Arguments {
        Words code;
        std::string fresh;
        Words profiles;
        std::size_t top = 10;
    };
    const auto arguments = std::make_shared<Arguments>();
    CLI::App& command =
        *app.add_subcommand("disagreement", "Hold profiles against a fresh one, without a build");
    command.add_option("CODE", arguments->code, "Today's code, as for pgolens")->required();
    command.add_option("--fresh", arguments->fresh, "A profile of that code")->required();
    command.add_option("-p,--profile", arguments->profiles, "A profile to judge")->required();
    command.add_option("--top", arguments->top, "How many functions and branches to name")
        ->capture_default_str();
    command.callback([arguments] {
        std::vector<NamedProfile> profiles;
        for (const std::string& path : arguments->profiles)
            profiles.push_back({path, path});
        Job job;
        printDisagreements(arguments->code, arguments->fresh, profiles, arguments->top, job, llvm::outs());
    });
}

} // namespace

void addScoringCommands(CLI::App& app) {
    addScore(app);
    addDisagreement(app);
}

} // namespace pgolens::bench
