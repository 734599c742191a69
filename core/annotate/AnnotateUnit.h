#pragma once

#include "core/annotate/UnitRequest.h"

namespace pgolens {

/// Replays the unit, loads the profiles, folds and promotes as asked, and writes the verified module.
/// Like `Replay`, it belongs in a worker process.
Expected<UnitResult> annotateUnit(const UnitRequest& request);

} // namespace pgolens
