#pragma once

#include "Bench.h"

namespace pgolens::bench {

/// A snapshot of one stage from a compile database, against the front end alone.
std::vector<Result> measureSnapshot(const Bench& bench);

/// A repair from the cache after one source file has changed, against compiling that file.
std::vector<Result> measureEdit(const Bench& bench);

/// Writes a snapshot of the database, and an instrumentation profile from the compiler's static estimates.
Error estimateTraining(const std::string& database, const std::string& snapshot, const std::string& profile);

} // namespace pgolens::bench
