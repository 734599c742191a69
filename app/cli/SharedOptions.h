#pragma once

#include "app/cli/Command.h"
#include "core/project/Inputs.h"

namespace pgolens {

/// An option that may be repeated, and takes one value each time, so that it never swallows a CODE argument.
CLI::Option* addRepeatable(CLI::App& command, const std::string& name, std::vector<std::string>& values,
                           const std::string& type, const std::string& help);

/// `-O`, `--as-is`, `--mllvm`, `--clang`, `--include` and `--exclude`, with `--no-cache`.
void declareCodeOptions(CLI::App& command, CodeOptions& options);

/// `--kind`. The names of the kinds are added to `help`.
CLI::Option* declareKind(CLI::App& command, std::optional<ProfileKind>& kind, const std::string& help);

/// `--kind`, `--binary` and `--remap`.
void declareProfileOptions(CLI::App& command, ProfileOptions& options);

/// `--cold-lifetime`, `--cold-density`, `--hot-density` and `--misexpect-tolerance`.
void declareMatchOptions(CLI::App& command, MatchOptions& options);

/// `--profile-version`, which excludes `--text`.
void declareIndexVersion(CLI::App& command, std::optional<unsigned>& version);

/// `--decisions`.
CLI::Option* declareDecisions(CLI::App& command, std::string& file);
/// The decisions of a project file; none if `decisionsFile` is empty.
Expected<Decisions> readDecisions(const std::string& decisionsFile);

/// The options of a command that matches profiles to code.
struct MatchingArguments {
    Inputs inputs;
    std::string decisionsFile;

    /// CODE, `-p`, and the code, profile and matching options. The caller may tighten "CODE" and "--profile".
    void declare(CLI::App& command);
    Expected<Decisions> readDecisions() const { return pgolens::readDecisions(decisionsFile); }
    /// Fails if `output` is one of the files that these arguments name.
    Error checkOutput(llvm::StringRef output) const;
};

/// Prints each failure. The result is `BadInput` if there is one.
ExitStatus reportFailedUnits(llvm::ArrayRef<FailedUnit> failedUnits);

} // namespace pgolens
