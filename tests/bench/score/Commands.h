#pragma once

#include <CLI/CLI.hpp>

namespace pgolens::bench {

/// Adds the subcommands `score` and `disagreement`. They run as part of parsing, and throw if they fail.
void addScoringCommands(CLI::App& app);

} // namespace pgolens::bench
