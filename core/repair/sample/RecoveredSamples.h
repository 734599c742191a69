#pragma once

#include "core/match/Match.h"
#include "core/repair/sample/SampleMove.h"

namespace pgolens {

/// `original` with its samples judged again: those that the compiler misplaces by `move` become suspect, and
/// lost ones that it uses in `repaired`, the same function in the repaired profile, become recovered.
/// `move` and `repaired` may be null.
FunctionMatch judgeAgain(const FunctionMatch& original, const SampleMove* move, const FunctionMatch* repaired,
                         const SampleProfile& profile);

} // namespace pgolens
