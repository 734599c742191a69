#include "app/cli/Command.h"
#include "core/support/Exits.h"
#include "core/support/Format.h"
#include "core/support/Version.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/raw_ostream.h>

#include <map>

namespace {

using namespace pgolens;

/// Keeps one line of progress on a terminal. Logs and pipes get none.
void showProgress(const Progress& progress) {
    llvm::errs() << "\r\033[K";
    if (progress.done < progress.total)
        llvm::errs() << progress.activity << ": " << progress.done << " of " << progress.total << '\r';
}

ExitStatus run(Command& command, unsigned parallelism) {
    Job job(parallelism, llvm::errs().is_displayed() ? showProgress : Job::Listener());
    Expected<ExitStatus> status = command.run(job);
    if (status)
        return *status;
    printMessage(llvm::toString(status.takeError()));
    return ExitStatus::BadInput;
}

int runCommandLine(int argc, char** argv) {
    CLI::App app(
        "pgolens shows what a compiler does with a profile, says why part of it is lost, and wins that "
        "part back.",
        "pgolens");
    app.set_version_flag("--version", "pgolens " + version().str());
    app.require_subcommand(1);

    unsigned parallelism = 0;
    std::map<std::string, std::unique_ptr<Command>> commands;
    for (const Commands::entry& entry : Commands::entries()) {
        CLI::App* subcommand = app.add_subcommand(entry.getName().str(), entry.getDesc().str());
        const std::unique_ptr<Command>& command = commands[entry.getName().str()] = entry.instantiate();
        command->declareOptions(*subcommand);
        subcommand->add_option("-j", parallelism, "Workers to run at once (by default one for each core)")
            ->type_name("N")
            ->check(CLI::Range(1, 4096).description(""))
            ->group("Running");
    }
    if (argc > 1 && argv[1][0] != '-' && !commands.contains(argv[1])) {
        printMessage("there is no command '" + printable(argv[1]) + "'; the commands are " +
                     llvm::join(llvm::make_first_range(commands), ", "));
        return static_cast<int>(ExitStatus::BadInput);
    }
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return static_cast<int>(app.exit(error) == 0 ? ExitStatus::Done : ExitStatus::BadInput);
    }
    return static_cast<int>(run(*commands.at(app.get_subcommands().front()->get_name()), parallelism));
}

} // namespace

int main(int argc, char** argv) {
    return runMain("pgolens", [&] { return runCommandLine(argc, argv); });
}
