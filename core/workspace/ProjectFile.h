#pragma once

#include "core/recover/Decisions.h"
#include "core/support/Problem.h"
#include "core/workspace/Inputs.h"

namespace pgolens {

/// The content of a `.pgolens` file. Paths are absolute here, and relative to the file on disk.
struct Project {
    Inputs inputs;
    Decisions decisions;
};

Expected<Project> readProject(const std::string& path);
Error writeProject(const Project& project, const std::string& path);

} // namespace pgolens
