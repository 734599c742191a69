#pragma once

#include "core/history/NewLosses.h"

namespace pgolens {

/// Fills in the place and the culprits of a function's loss. With `countsLines`, the profile goes by line
/// offsets, so that a blank line or a comment can be a culprit too.
void findCulprits(NewLoss& loss, const FunctionMatch& before, const FunctionMatch& after, bool countsLines,
                  SourceChanges& changes);

} // namespace pgolens
