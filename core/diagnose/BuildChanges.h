#pragma once

#include "core/program/Unit.h"

#include <string>
#include <vector>

namespace pgolens {

/// One way in which a unit is built otherwise than in training.
struct BuildChange {
    /// "-fno-exceptions is new", "USE_CACHE in config.h went from 0 to 1"
    std::string description;
    /// A macro of a header. Most differ merely because the header was edited, whereas a flag differs because
    /// the build does.
    bool isInHeader = false;
    /// The macro in each revision; null where it is not defined, and for a flag.
    const Macro* trained = nullptr;
    const Macro* today = nullptr;
};

/// Empty unless both units come from compile commands. The result points into them.
std::vector<BuildChange> buildChangesBetween(const Unit& trained, const Unit& today);

/// Whether an `#if` on the macro lies within the function, or within one that is inlined into it.
bool isTestedIn(const Macro& macro, const Function& function);

} // namespace pgolens
