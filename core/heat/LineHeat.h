#pragma once

#include "core/match/Match.h"

#include <map>

namespace pgolens {

struct LineHeat {
    /// Executions, samples, or for MemProf bytes. None where the counts are lost.
    std::optional<std::uint64_t> count;
    State state = State::Unknown;
    Name cause;
    /// The function that gives it most.
    FunctionId function;
    /// Repair has estimated the count.
    bool isEstimated = false;
};

/// By line.
using FileHeat = std::map<std::uint32_t, LineHeat>;

/// A source-level function that has code in the one that is shown.
struct Excerpt {
    Name function;
    Guid guid = 0;
    Position start;
    std::uint64_t count = 0;
};

/// Something that the profile holds, for which today's code has no line.
struct StrayRecord {
    /// As the profile has it: "line +12.3", "probe 7" or "14 counters".
    std::string place;
    std::uint64_t count = 0;
    State state = State::Stale;
    /// What is called there; empty for nothing.
    std::string callee;
    Name cause;
};

/// A function's heat, line by line.
struct FunctionHeat {
    /// The function itself, then what is inlined into it, hottest first.
    std::vector<Excerpt> excerpts;
    std::map<Name, FileHeat> files;
    /// Heaviest first.
    std::vector<StrayRecord> strays;
    std::uint64_t highest = 0;
};

/// The one count of each line of the function's own record: that of its busiest block, or of its busiest
/// location over all the function's instances, or the weight of the contexts that pass it. `contextWeights`,
/// here and below, are as for `forEachPassingContext`.
std::map<Name, FileHeat> lineHeat(const Match& match, FunctionId id,
                                  llvm::ArrayRef<std::uint64_t> contextWeights = {});

/// That of the function, and for other lines the sum over what the profile has inlined into it.
FunctionHeat functionHeat(const Match& match, const FunctionIndex& index, FunctionId id,
                          llvm::ArrayRef<std::uint64_t> contextWeights = {});

/// The heat that all functions together give to one file.
/// A relative name counts only in the units of `directory`, if that is given.
FileHeat fileHeat(const Match& match, Name file, Name directory,
                  llvm::ArrayRef<std::uint64_t> contextWeights = {});

} // namespace pgolens
