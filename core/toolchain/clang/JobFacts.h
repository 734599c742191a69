#pragma once

#include "core/program/BuildFacts.h"
#include "core/toolchain/clang/FrontEndJob.h"

namespace pgolens {

/// See `BuildFacts::flags`.
std::vector<Name> shapingFlagsOf(const FrontEndJob& job);

/// See `BuildFacts::profileFlags`.
std::vector<Name> profileFlagsOf(const FrontEndJob& job);

} // namespace pgolens
