#pragma once

#include "core/project/Inputs.h"

#include <variant>

namespace pgolens {

/// The command line of `pgolens-gui`.
struct Arguments {
    /// Its `code` holds the plain arguments, which may be files of any kind.
    Inputs inputs;
    std::string decisionsFile;
    bool example = false;
    unsigned parallelism = 0;

    std::string view;
    std::string select;
    std::string screenshot;
    /// "light", "dark", or empty for the user's setting.
    std::string theme;
    /// 0 for the size that the window had last.
    int width = 0;
    int height = 0;
};

/// The arguments; or the exit status, after help, the version or a usage error has been printed.
std::variant<Arguments, int> parseArguments(int argc, char** argv, const std::vector<std::string>& viewNames);

} // namespace pgolens
