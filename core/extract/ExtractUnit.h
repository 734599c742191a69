#pragma once

#include "core/toolchain/Replay.h"

namespace pgolens {

/// The facts of the replayed module. Its functions are the module's definitions, in order.
/// The source files that were looked for, beyond those that its compiler read, are added to `searchedFiles`.
Expected<Unit> extractUnit(Replay& replay, std::vector<std::string>* searchedFiles = nullptr);

} // namespace pgolens
