#pragma once

#include "core/extract/Sites.h"
#include "core/extract/SourceFiles.h"
#include "core/toolchain/Replay.h"

namespace pgolens {

/// Fills in the scopes, locations, blocks, edges, instructions, sites, selects and probes of `facts`.
/// Fails on a function beyond the limits.
Error describeBody(Replay& replay, llvm::Function& function, const SiteFinder& siteFinder,
                   SourceFiles& sources, Function& facts);

} // namespace pgolens
