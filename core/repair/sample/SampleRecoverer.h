#pragma once

#include "core/repair/Recovery.h"

namespace pgolens {

std::shared_ptr<const Recoverer> makeSampleRecoverer(std::shared_ptr<const Match> match,
                                                     std::shared_ptr<const Program> baseline, const Job& job);

} // namespace pgolens
