#pragma once

#include "views/explorer/Explorer.h"

namespace pgolens {

/// The open inputs with only the profiles that a compiler can load together: one of counts and one of
/// allocations. They are the one that is shown, and the first of the other sort. For a CS layer, which
/// describes code after inlining, it is the first layer.
Inputs inputsToLoad(const Explorer& explorer);

} // namespace pgolens
