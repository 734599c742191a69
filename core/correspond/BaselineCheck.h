#pragma once

#include "core/match/Match.h"
#include "core/support/Problem.h"

namespace pgolens {

/// Fails, with the reason, unless `baseline` is the code that the profile of `match` was taken from.
Error checkBaseline(const Match& match, const std::shared_ptr<const Program>& baseline, Job& job);

} // namespace pgolens
