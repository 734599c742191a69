#pragma once

#include "core/correspond/SourceGraph.h"

namespace pgolens {

/// One Rust function under the symbols of two builds.
struct RustPair {
    const SourceFunction* before = nullptr;
    const SourceFunction* after = nullptr;
    double confidence = 0;
    std::string evidence;
};

/// Pairs the Rust functions that only one of the revisions has, where the evidence leaves one choice.
std::vector<RustPair> pairRustFunctions(const SourceGraph& before, const SourceGraph& after);

} // namespace pgolens
