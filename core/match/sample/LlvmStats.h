#pragma once

#include "core/match/sample/Salvage.h"

namespace pgolens {

using LlvmStats = std::vector<std::pair<std::string, std::uint64_t>>;

/// What `opt -persist-profile-staleness` stores for one unit, in its order.
LlvmStats llvmStatsOf(const Unit& unit, const Salvage& salvage, const SampleIndex& index);

/// Adds by key, as the linker does.
void addStats(LlvmStats& sum, const LlvmStats& stats);

} // namespace pgolens
