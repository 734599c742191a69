#include "app/cli/SharedOptions.h"

#include "core/jobs/InputFiles.h"
#include "core/profile/IndexVersion.h"
#include "core/project/ProjectFile.h"

#include <llvm/ADT/StringExtras.h>

namespace pgolens {

CLI::Option* addRepeatable(CLI::App& command, const std::string& name, std::vector<std::string>& values,
                           const std::string& type, const std::string& help) {
    return command.add_option(name, values, help)->type_name(type)->allow_extra_args(false);
}

void declareMatchOptions(CLI::App& command, MatchOptions& options) {
    const std::string group = "Matching";
    command
        .add_option("--cold-lifetime", options.coldLifetime,
                    "Least mean lifetime of a cold allocation, in seconds")
        ->type_name("S")
        ->check(CLI::NonNegativeNumber.description(""))
        ->capture_default_str()
        ->group(group);
    command
        .add_option("--cold-density", options.coldDensity, "Access density below which an allocation is cold")
        ->type_name("D")
        ->check(CLI::NonNegativeNumber.description(""))
        ->capture_default_str()
        ->group(group);
    command
        .add_option_function<double>(
            "--hot-density", [&options](double density) { options.hotDensity = density; },
            "Access density above which an allocation is hot (by default none is)")
        ->type_name("D")
        ->check(CLI::NonNegativeNumber.description(""))
        ->group(group);
    command
        .add_option("--misexpect-tolerance", options.misexpectTolerance,
                    "Percent by which a branch hint may be off")
        ->type_name("N")
        ->check(CLI::Range(0, 100).description(""))
        ->capture_default_str()
        ->group(group);
}

namespace {

void declareCargoOptions(CLI::App& command, CargoOptions& options) {
    const std::string group = "Cargo projects";
    command.add_option("--cargo-profile", options.profile, "The Cargo profile of the build")
        ->type_name("NAME")
        ->capture_default_str()
        ->group(group);
    command.add_option("--target", options.target, "The build's --target; cargo pgo gives the host's")
        ->type_name("TRIPLE")
        ->group(group);
    addRepeatable(command, "--features", options.features, "LIST", "Features to turn on")->group(group);
    command.add_flag("--all-features", options.allFeatures, "Turn on all features")->group(group);
    command.add_flag("--no-default-features", options.noDefaultFeatures, "Turn off the default features")
        ->group(group);
    addRepeatable(command, "--bin", options.binaries, "NAME", "Take only this program")->group(group);
    addRepeatable(command, "--package", options.packages, "NAME", "Take only this package")->group(group);
    command.add_flag("--workspace", options.wholeWorkspace, "Take all packages of the workspace")
        ->group(group);
}

} // namespace

void declareCodeOptions(CLI::App& command, CodeOptions& options) {
    const std::string group = "Code";
    command.add_option("-O", options.optLevel, "Optimisation level of bare IR: 0, 1, 2, 3, s or z")
        ->type_name("LEVEL")
        ->check(CLI::IsMember({"0", "1", "2", "3", "s", "z"}).description(""))
        ->capture_default_str()
        ->group(group);
    command.add_flag("--as-is", options.asIs, "The IR is already at the profile loader: replay nothing")
        ->group(group);
    addRepeatable(command, "--mllvm", options.llvmOptions, "OPT", "An LLVM option of the build")
        ->group(group);
    command.add_option("--clang", options.clang, "Run compile commands with this compiler")
        ->type_name("PATH")
        ->group(group);
    addRepeatable(command, "--include", options.include, "GLOB", "Take only units whose path matches")
        ->group(group);
    addRepeatable(command, "--exclude", options.exclude, "GLOB", "Leave out units whose path matches")
        ->group(group);
    command.add_option("--only-with", options.onlyWith, "Take only compile commands that hold this argument")
        ->type_name("ARG")
        ->group(group);
    addRepeatable(command, "--configure", options.configure, "COMMAND",
                  "Configure the tree of a git revision with this, in place of taking today's commands")
        ->group(group);
    command
        .add_flag_callback(
            "--no-cache", [&options] { options.useCache = false; }, "Neither read nor write the cache")
        ->group("Running");
    declareCargoOptions(command, options.cargo);
}

CLI::Option* declareKind(CLI::App& command, std::optional<ProfileKind>& kind, const std::string& help) {
    const std::string kinds =
        llvm::join(llvm::map_range(allKinds().drop_back(), std::mem_fn(&KindTraits::name)), ", ") + " or " +
        allKinds().back().name.str();
    return command
        .add_option_function<std::string>(
            "--kind", [&kind](const std::string& name) { kind = parseKind(name); }, help + ": " + kinds)
        ->type_name("KIND")
        ->check([kinds](const std::string& name) {
            return parseKind(name) ? "" : name + " is none of " + kinds;
        });
}

void declareProfileOptions(CLI::App& command, ProfileOptions& options) {
    const std::string group = "Profiles";
    declareKind(command, options.kind, "The layer of a mixed file")->group(group);
    command.add_option("--binary", options.binary, "The profiled program, for MemProf")
        ->type_name("FILE")
        ->group(group);
    command.add_option("--remap", options.remapFile, "A symbol remapping file")
        ->type_name("FILE")
        ->group(group);
}

void declareIndexVersion(CLI::App& command, std::optional<unsigned>& version) {
    command
        .add_option("--profile-version", version,
                    "The version of an indexed profile, from 7 (clang 14) to 13; by default that of the "
                    "code's compiler")
        ->type_name("N")
        ->check(CLI::Range(oldestIndexVersion, newestIndexVersion).description(""))
        ->excludes("--text");
}

CLI::Option* declareDecisions(CLI::App& command, std::string& file) {
    return command.add_option("--decisions", file, "Apply the triage decisions of a .pgolens file")
        ->type_name("FILE");
}

void MatchingArguments::declare(CLI::App& command) {
    command
        .add_option("CODE", inputs.code,
                    "compile_commands.json, Cargo.toml, IR files, their folders, or snapshots")
        ->type_name("");
    addRepeatable(command, "-p,--profile", inputs.profiles, "PROFILE", "A profile of any kind");
    declareCodeOptions(command, inputs.codeOptions);
    declareProfileOptions(command, inputs.profileOptions);
    addRepeatable(command, "--baseline", inputs.baselines, "CODE", "The code that was trained, or git:REV")
        ->group("Matching");
    declareDecisions(command, decisionsFile)->group("Matching");
    declareMatchOptions(command, inputs.matchOptions);
}

Expected<Decisions> readDecisions(const std::string& decisionsFile) {
    if (decisionsFile.empty())
        return Decisions();
    Expected<Project> project = readProject(decisionsFile);
    if (!project)
        return project.takeError();
    return std::move(project->decisions);
}

Error MatchingArguments::checkOutput(llvm::StringRef output) const {
    return checkOutputs(output.str(), inputs, decisionsFile);
}

ExitStatus reportFailedUnits(llvm::ArrayRef<FailedUnit> failedUnits) {
    for (const FailedUnit& unit : failedUnits)
        printMessage(unit.error);
    return failedUnits.empty() ? ExitStatus::Done : ExitStatus::BadInput;
}

} // namespace pgolens
