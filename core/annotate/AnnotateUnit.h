#pragma once

#include "core/annotate/UnitRequest.h"

namespace pgolens {

class Replay;

/// The unit's module at the first loader that the request's profiles need.
Expected<std::unique_ptr<Replay>> replayFor(const UnitRequest& request);

/// Replays the unit, loads the profiles, folds and promotes as asked, and writes the verified module.
/// Like `Replay`, it belongs in a worker process.
Expected<UnitResult> annotateUnit(const UnitRequest& request);

} // namespace pgolens
