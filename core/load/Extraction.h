#pragma once

#include "core/load/CodeLoader.h"

namespace pgolens {

/// One unit at one stage, or why it failed.
struct ExtractedUnit {
    Stage stage = Stage::Instr;
    const UnitSource* source = nullptr;
    std::shared_ptr<const Unit> unit;
    std::string error;
};

/// What the facts are for.
enum class Purpose : std::uint8_t {
    /// Their bodies are decoded.
    Matching,
    /// Their bodies wait until they are needed.
    MatchingOnDemand,
    /// The same, and the units know their commits.
    Saving,
};

/// Gets the facts of `code.units` from the cache, or else from workers: the stages of the first unit, then
/// those of the second, and so on. A unit is left out at a stage that it does not serve. If `job` is
/// cancelled the result is incomplete.
std::vector<ExtractedUnit> extractUnits(const CodeList& code, llvm::ArrayRef<Stage> stages, Purpose purpose,
                                        const CodeOptions& options, Job& job);

} // namespace pgolens
