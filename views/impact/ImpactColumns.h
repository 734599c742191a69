#pragma once

#include "core/impact/Impact.h"
#include "views/models/Column.h"

namespace pgolens {

/// Rows are `Impact::functions`.
std::vector<Column> impactColumns(const std::shared_ptr<const Impact>& impact);
/// Rows are `FunctionImpact::optimizations`.
std::vector<Column> optimizationColumns(const std::shared_ptr<const FunctionImpact>& function,
                                        bool foldsNames);

} // namespace pgolens
