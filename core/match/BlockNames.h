#pragma once

#include "core/program/Function.h"

#include <string>

namespace pgolens {

/// What every view calls a block: "block 7", or "landing pad 7". The entry is block 0.
inline std::string blockName(const Function& code, BlockId block) {
    return (code[block].isLandingPad ? "landing pad " : "block ") + std::to_string(block.index());
}

} // namespace pgolens
