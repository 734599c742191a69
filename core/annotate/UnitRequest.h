#pragma once

#include "core/fold/FoldGroup.h"
#include "core/program/Unit.h"
#include "core/support/Problem.h"

namespace pgolens {

/// Files in the formats that LLVM's loader passes read. Any may be empty; `instr`, `frontEnd` and `sample`
/// exclude each other.
struct LoaderFiles {
    std::string instr;
    /// The compiler itself applies this one, as it makes the IR.
    std::string frontEnd;
    /// Set if it is the CS layer of `instr` that is to be loaded. The unit's source then applies the first.
    bool isCsLayer = false;
    std::string sample;
    /// Set if `sample` is probe-based: a file with the names that `Replay` wants, one a line.
    std::string probeNames;
    std::string memory;
    std::string remapping;

    bool hasCounts() const { return !instr.empty() || !frontEnd.empty() || !sample.empty(); }
    bool hasProfile() const { return hasCounts() || !memory.empty(); }
};

/// What a worker is to do with one unit.
struct UnitRequest {
    UnitSource source;
    LoaderFiles profiles;
    bool promote = false;
    bool mergeFunctions = false;
    std::vector<std::string> keptApart;
    /// Without it nothing is written, and the groups are described in full, also those that are kept apart.
    std::string output;
    bool text = false;
};

struct UnitResult {
    std::vector<std::string> warnings;
    std::vector<FoldGroup> groups;
    /// The files that the unit was made from.
    std::vector<std::string> inputs;
    std::uint64_t countedFunctions = 0;
    std::uint64_t hintedAllocations = 0;
};

llvm::json::Object toMessage(const UnitRequest& request);
llvm::json::Object toMessage(const UnitResult& result);
Expected<UnitRequest> requestIn(llvm::json::Object message);
Expected<UnitResult> resultIn(llvm::json::Object message);

} // namespace pgolens
