#pragma once

#include "core/support/Problem.h"

namespace pgolens {

enum class CodeKind : std::uint8_t { Ir, CompileDatabase, Snapshot, Unknown };

/// What the start of a file shows it to be.
Expected<CodeKind> codeKindOf(const std::string& path);

} // namespace pgolens
