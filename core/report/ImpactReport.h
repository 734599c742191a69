#pragma once

#include "core/impact/Impact.h"
#include "core/report/Report.h"

namespace pgolens {

/// `options.top` limits the functions, and the decisions of each.
void writeImpact(const Impact& impact, const ReportOptions& options, llvm::raw_ostream& out);

} // namespace pgolens
