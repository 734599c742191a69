#pragma once

#include "core/program/Unit.h"

namespace pgolens {

/// One change of a unit's flags that makes clang instrument other control flow.
struct PipelineVariant {
    /// As after "-O"; empty if it is `flag` that changes.
    std::string level;
    /// As clang takes it.
    std::string flag;
    bool addsFlag = true;
    /// Bare IR does not say whose `noinline` is the source's own. If any are named, only these lose theirs.
    std::vector<Name> freed;

    /// Bare IR cannot go through the front end again, so it gets the attributes that the front end would
    /// give.
    UnitSource appliedTo(UnitSource source) const;
};

/// The other -O levels, then the inlining flags.
std::vector<PipelineVariant> variantsOf(const UnitSource& source);

} // namespace pgolens
