#pragma once

#include "core/toolchain/Replay.h"

namespace pgolens {

/// The facts of the replayed module. Its functions are the module's definitions, in order.
Expected<Unit> extractUnit(Replay& replay);

} // namespace pgolens
