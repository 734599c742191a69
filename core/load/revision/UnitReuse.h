#pragma once

#include "core/program/Overlay.h"
#include "core/program/Program.h"

namespace pgolens {

/// The units of `program`, which is of the revision `earlier`, whose inputs are all the same in `later`.
std::vector<std::shared_ptr<const Unit>> unchangedUnits(const Program& program, const Overlay& earlier,
                                                        const Overlay& later);

} // namespace pgolens
