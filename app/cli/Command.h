#pragma once

#include "core/support/Job.h"
#include "core/support/Problem.h"

#include <CLI/CLI.hpp>
#include <llvm/Support/Registry.h>

namespace pgolens {

enum class ExitStatus : std::uint8_t { Done = 0, ThresholdFailed = 1, BadInput = 2 };

/// A subcommand. Its file makes it known with `const Commands::Add<MyCommand> registration("name",
/// "summary");`.
class Command {
public:
    virtual ~Command() = default;
    virtual void declareOptions(CLI::App& command) = 0;
    /// An error is printed by the caller, and ends the program with `BadInput`.
    virtual Expected<ExitStatus> run(Job& job) = 0;
};

using Commands = llvm::Registry<Command>;

/// Prints "pgolens: MESSAGE" to the standard error.
void printMessage(const llvm::Twine& message);

} // namespace pgolens
