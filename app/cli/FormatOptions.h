#pragma once

#include "app/cli/Command.h"
#include "core/report/Report.h"

namespace pgolens {

/// `--format` and `--top`.
void declareFormatOptions(CLI::App& command, ReportOptions& options);

/// The most rows of each list: what `--top` says, else ten for people and all for programs.
std::optional<std::size_t> rowLimit(const ReportOptions& options);

} // namespace pgolens
