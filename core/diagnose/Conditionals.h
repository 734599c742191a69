#pragma once

#include "core/program/Unit.h"

#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <string>
#include <vector>

namespace pgolens {

/// A branch of an `#if` that the preprocessor left out.
struct LeftOutLines {
    /// Without the directives around it.
    std::uint32_t first = 0;
    std::uint32_t last = 0;
    /// The one that opens it, as written.
    std::string directive;
    /// Otherwise all that shows is that its statements have no code, nor has any branch on that condition.
    bool isCertain = false;
};

/// Reads off the unit's debug information which branches of one of its files were left out, so it also serves
/// where the code cannot be compiled again. `file` is as in `Scope::file`, and `text` is its content.
std::vector<LeftOutLines> findLeftOutLines(llvm::StringRef text, const Unit& unit, Name file);

} // namespace pgolens
