#pragma once

#include "core/repair/Recovery.h"

namespace pgolens {

/// The recoverer for a match; null without code, and for a profile that can only be browsed.
/// `baseline` may be null. One that does not fit the profile is refused.
Expected<std::shared_ptr<const Recoverer>> makeRecoverer(std::shared_ptr<const Match> match,
                                                         std::shared_ptr<const Program> baseline, Job& job);

} // namespace pgolens
