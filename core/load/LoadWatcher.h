#pragma once

#include "core/program/Stage.h"
#include "core/program/Unit.h"
#include "core/support/Job.h"

namespace pgolens {

/// Follows the reading of code, and says which units are wanted first.
class LoadWatcher {
public:
    virtual ~LoadWatcher() = default;

    /// One for each unit. The heavier are compiled first.
    virtual std::vector<std::uint64_t> weightsOf(llvm::ArrayRef<UnitSource> units, const Job& job) = 0;
    /// Called from any thread. The unit's bodies are decoded.
    virtual void arrived(Stage stage, const std::shared_ptr<const Unit>& unit) = 0;
};

} // namespace pgolens
