#pragma once

#include "core/program/UnitSource.h"
#include "core/support/Files.h"

namespace pgolens {

/// Where a build that makes all its units at once keeps its files. That is in the user's cache folder, so
/// that the next run builds only what has changed. Without the cache, it lasts until the process ends, since
/// views and exports go back to the IR.
Expected<std::string> folderForBuild(const UnitSource& build, bool useCache);

} // namespace pgolens
