#pragma once

#include "core/annotate/UnitRequest.h"

namespace pgolens {

/// Loads a sample profile into one unit, and gives the loader's `-Wmisexpect` "warnings" at tolerance 0, with
/// the files that the unit was made from as "dependencies". It belongs in a worker process.
Expected<llvm::json::Object> checkHints(const UnitRequest& request);

} // namespace pgolens
