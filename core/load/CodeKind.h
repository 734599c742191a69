#pragma once

#include "core/support/Problem.h"

namespace pgolens {

class Toolchain;

enum class CodeKind : std::uint8_t {
    Ir,
    /// The description of a build, such as a compile database.
    Build,
    Snapshot,
    Unknown,
};

/// What the start of a file shows it to be.
Expected<CodeKind> codeKindOf(const std::string& path);

/// The toolchain whose build the file describes; null if it describes none.
const Toolchain* toolchainOfDescription(const std::string& path);

} // namespace pgolens
