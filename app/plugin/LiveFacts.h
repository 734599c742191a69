#pragma once

#include "core/toolchain/Replay.h"

namespace pgolens {

/// The facts of a module that the host has brought to `stage`. The module is left as it is.
Expected<Unit> factsOfLiveModule(llvm::Module& module, UnitSource source, Stage stage,
                                 Compilation compilation, InlinedFunctions inlined);

/// The CS loader takes two flags from the profile's header, and the plugin can only take them from LLVM's
/// options. Fails where the two differ.
Error checkCounterOptions(const std::string& profile);

/// Replaces `path` with a snapshot of one unit, given its facts by stage.
Error saveUnit(const std::string& path, const std::map<Stage, Unit>& facts);

} // namespace pgolens
