#pragma once

#include "core/match/Match.h"
#include "core/support/Job.h"

#include <cstdint>
#include <map>
#include <unordered_map>

namespace pgolens {

/// For each function, how much of its weight is lost at a call in another function, or at a call to one.
/// Such a function may itself be as it was trained. Both go by their GUID in the profile.
using Blame = std::unordered_map<Guid, std::map<Guid, std::uint64_t>>;

/// Empty for instrumentation, where each record stands alone. `hasChanged` says whether a function is known
/// to differ from training.
Blame blameOthers(const Match& match, llvm::function_ref<bool(Guid)> hasChanged, Job& job);

} // namespace pgolens
