#pragma once

#include "core/program/Unit.h"

namespace pgolens {

/// A unit's functions, callers before callees, as LLVM's sample matcher visits them: the reverse of the order
/// in which a walk along the direct calls, starting from the visible functions, finishes them.
std::vector<const Definition*> callersFirst(const Unit& unit);

} // namespace pgolens
