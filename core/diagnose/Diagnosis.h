#pragma once

#include "core/match/Match.h"
#include "core/recover/Recovery.h"

#include <string>
#include <vector>

namespace pgolens {

/// One root cause of lost weight, however many functions it touches.
struct Diagnosis {
    /// As in "path-prefix".
    std::string id;
    std::string message;
    std::string remedy;
    /// The weight at stake.
    std::uint64_t weight = 0;
    /// Costliest first.
    std::vector<FunctionId> functions;
};

/// Costliest first. A healthy profile gets none. `baseline` may be null.
std::vector<Diagnosis> diagnose(const Recovery& recovery, const Program* baseline);

/// One sentence on the profile's health, and on what to do about it.
std::string healthSentence(const Recovery& recovery, const Program* baseline);

} // namespace pgolens
