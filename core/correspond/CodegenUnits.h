#pragma once

#include "core/program/Program.h"

#include <utility>
#include <vector>

namespace pgolens {

/// Whether rustc made the unit. Its name then has a hash and a number, which say nothing about its content.
bool isCodegenUnit(const Unit& unit);

/// Each trained codegen unit with the one of today's that has most of its functions, each at most once.
std::vector<std::pair<const Unit*, const Unit*>> pairCodegenUnits(const Program& baseline,
                                                                  const Program& program);

} // namespace pgolens
