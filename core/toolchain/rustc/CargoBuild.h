#pragma once

#include "core/toolchain/Toolchain.h"

namespace pgolens {

/// The run of cargo that builds a project as the user does. Its `path` is the manifest's.
UnitSource cargoBuildOf(const std::string& manifest, const BuildOptions& options);

/// Runs it with a target folder under `folder`, where cargo compiles only what has changed since the last
/// run. Returns the codegen units of all crates that are linked into what it builds.
Expected<std::vector<UnitSource>> runCargo(const UnitSource& build, const std::string& folder, Job& job);

} // namespace pgolens
