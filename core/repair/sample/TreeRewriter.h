#pragma once

#include "core/repair/sample/SamplePlan.h"

namespace pgolens {

/// The profile's records, inline trees and contexts under today's names and locations.
std::vector<SampleRecord> rewriteRecords(const SampleMoves& moves, const SamplePlan& plan, const Job& job);

} // namespace pgolens
