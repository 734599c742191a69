#pragma once

#include "core/match/Match.h"
#include "core/repair/Recovery.h"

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
    /// Stands for the health sentence where this cause is the main one, and advice to repair would mislead.
    std::string verdict;
    /// If not empty, why the share that the compiler takes says nothing. No gate then passes.
    std::string gateFailure;
};

/// What a trial of other flags on a few units found.
struct PipelineFit {
    /// The -O levels that fit equally well, as after "-O". Empty if it is a flag that differs.
    std::vector<std::string> levels;
    /// The flags that fit equally well, as clang takes them.
    std::vector<std::string> flags;
    /// Whether training had the flag and the code lacks it, or the reverse.
    bool isFlagInTraining = true;
    /// The units that then fit better.
    std::vector<const Unit*> units;
    /// Whether that holds for every unit that was tried.
    bool holdsEverywhere = true;
    /// The functions of `units` that then fit, and those that still do not or no longer do.
    std::size_t mended = 0;
    std::size_t misfits = 0;
};

/// Costliest first. A healthy profile gets none. `baseline` may be null.
std::vector<Diagnosis> diagnose(const Recovery& recovery, const Program* baseline,
                                const std::optional<PipelineFit>& pipeline);

/// One sentence on the profile's health, and on what to do about it.
std::string healthSentence(const Recovery& recovery, const Program* baseline,
                           llvm::ArrayRef<Diagnosis> diagnoses);

} // namespace pgolens
