#pragma once

#include "core/program/Function.h"
#include "core/support/Problem.h"

namespace pgolens {

/// Restores what is not stored: where each block's rows start, and which block each row belongs to. Returns
/// whether the blocks cover the rows exactly.
bool linkBlocks(Function& function);

bool isSoundHead(const FunctionHead& head);

/// Fails unless every index and enumerator is in range, and every inline stack ends within the limit.
Error checkFunction(const Function& function);

} // namespace pgolens
