#pragma once

#include "Bench.h"

namespace pgolens::bench {

/// Compiles units of a compile database for training, with the compiler plugin and without.
std::vector<Result> measurePlugin(const Bench& bench);

} // namespace pgolens::bench
