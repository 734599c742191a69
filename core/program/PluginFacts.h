#pragma once

#include "core/program/BuildFacts.h"

namespace pgolens {

/// The compiler plugin does not see the preprocessor, so it knows only the command's macros. This among the
/// profile flags says so.
constexpr llvm::StringLiteral pluginMark = "-fpass-plugin";

inline bool knowsMacrosOfFiles(const BuildFacts& build) {
    return !llvm::is_contained(build.profileFlags, Name(pluginMark));
}

} // namespace pgolens
