#pragma once

#include "Bench.h"
#include "core/program/UnitSource.h"

namespace pgolens::bench {

/// The units of `Settings::database`: all, or `most` at even steps.
std::vector<UnitSource> unitsOfDatabase(const Bench& bench, std::size_t most);

/// The unit's command for a training build, which writes only `object` and a file beside that.
Words trainingCommand(const UnitSource& unit, const std::string& object);

/// Runs a command in the unit's folder, without ccache.
Cost runBeside(const Bench& bench, const UnitSource& unit, Words command);
/// The same; nothing, and a message, for a unit that does not compile, as when a header has not been built.
std::optional<Cost> tryBeside(const Bench& bench, const UnitSource& unit, Words command);

void writeDatabase(llvm::ArrayRef<UnitSource> units, const std::string& path);

} // namespace pgolens::bench
