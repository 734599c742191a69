#include "DatabaseCost.h"
#include "Generate.h"
#include "Measurements.h"
#include "UnitCopies.h"
#include "score/Commands.h"

#include <CLI/CLI.hpp>
#include <llvm/Support/FileSystem.h>

namespace {

using namespace pgolens;
using namespace pgolens::bench;

const std::map<std::string, Error (*)(const SyntheticProgram&, const std::string&)> generators = {
    {"profiles", generateProfiles},
    {"revisions", generateRevisions},
    {"sampled-revisions", generateSampledRevisions},
    {"ir", generateIr}};

enum ExitStatus : std::uint8_t { Met, Missed, Failed };

ExitStatus fail(const std::string& message) {
    llvm::errs() << "pgolens-bench: " << message << '\n';
    return Failed;
}

/// A measurement that fails does not keep the others from being taken.
ExitStatus measure(const Words& names, const Settings& settings) {
    Expected<TemporaryFolder> folder = TemporaryFolder::create();
    if (!folder)
        return fail(llvm::toString(folder.takeError()));
    const Bench bench(settings, std::move(*folder));
    ExitStatus status = Met;
    printHead(llvm::outs());
    for (const Measurement& measurement : measurements()) {
        if (!names.empty() && !llvm::is_contained(names, measurement.name))
            continue;
        try {
            for (const Result& result : measurement.run(bench)) {
                printRow(measurement.name, result, llvm::outs());
                status = std::max(status, result.isMet() ? Met : Missed);
            }
        } catch (const std::runtime_error& failure) {
            status = fail(measurement.name.str() + ": " + failure.what());
        }
    }
    return status;
}

} // namespace

int main(int argc, char** argv) {
    CLI::App app("Measures pgolens against its targets, each as a ratio to a peer in the same run.",
                 "pgolens-bench");
    Words known;
    for (const Measurement& measurement : measurements())
        known.push_back(measurement.name.str());
    Words names;
    Settings settings{.corpus = PGOLENS_SOURCE_DIR "/../shared/corpus/built",
                      .database = installedPath("compile_commands.json")};
    app.add_option("NAME", names, "The measurements to take; by default all")->check(CLI::IsMember(known));
    app.add_option("--scale", settings.scale, "Multiplies every size")->check(CLI::PositiveNumber);
    app.add_option("--runs", settings.runs, "The quickest of this many runs counts")
        ->check(CLI::Range(1, 100));
    app.add_flag("-v,--verbose", settings.isVerbose, "Print the cost of every run, with its CPU time");
    app.add_option("--seed", settings.seed, "Chooses the generated programs")->capture_default_str();
    app.add_option("--corpus", settings.corpus, "The folder of the corpus's IR and profiles");
    app.add_option("--database", settings.database,
                   "The compile database to build; by default pgolens's own");
    app.add_option("--cache", settings.cache,
                   "Keep that database's facts in this folder, for the next run of 'edit'");

    std::string what;
    std::string folder;
    SyntheticProgram program{.functionCount = 1000};
    CLI::App* generator = app.add_subcommand("generate", "Only write inputs");
    generator->add_option("WHAT", what)->required()->check(CLI::IsMember(generators));
    generator->add_option("FOLDER", folder)->required();
    generator->add_option("--size", program.functionCount, "Functions")
        ->check(CLI::PositiveNumber)
        ->capture_default_str();
    generator->add_option("--huge-blocks", program.hugeBlockCount, "Blocks of one huge function");
    generator->add_option("--seed", program.seed)->capture_default_str();
    std::size_t units = 100;
    CLI::App* copier = app.add_subcommand("copy", "Only write a large program made of a corpus case's units");
    copier->add_option("CASE", what)->required();
    copier->add_option("FOLDER", folder)->required();
    copier->add_option("--size", units, "Units")->check(CLI::PositiveNumber)->capture_default_str();
    std::array<std::string, 3> files;
    CLI::App* estimator =
        app.add_subcommand("estimate", "Only write a snapshot and a made-up profile of a compile database");
    estimator->add_option("DATABASE", files[0])->required();
    estimator->add_option("SNAPSHOT", files[1])->required();
    estimator->add_option("PROFILE", files[2])->required();
    addScoringCommands(app);
    try {
        CLI11_PARSE(app, argc, argv);
    } catch (const std::runtime_error& failure) {
        return fail(failure.what());
    }

    if (estimator->parsed())
        if (Error error = estimateTraining(files[0], files[1], files[2]))
            return fail(llvm::toString(std::move(error)));
    if (generator->parsed() || copier->parsed()) {
        if (const std::error_code failure = llvm::sys::fs::create_directories(folder))
            return fail(folder + ": " + failure.message());
        Error error =
            copier->parsed() ? generateCopies(what, units, folder) : generators.at(what)(program, folder);
        return error ? fail(llvm::toString(std::move(error))) : Met;
    }
    return app.get_subcommands().empty() ? measure(names, settings) : Met;
}
