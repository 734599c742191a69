#pragma once

#include "core/program/Program.h"

#include <llvm/ADT/DenseMap.h>

#include <cstdint>

namespace pgolens {

/// What has become of the units of a baseline. A user may give only a part of today's code, so a function
/// that it lacks need not be gone.
class Departures {
public:
    Departures(const Program& baseline, const Program& program);

    /// Today's unit for a trained one; null if it was not given.
    const Unit* successorOf(const Unit& trained) const { return fates_.lookup(&trained).successor; }
    /// Whether today's code would show a function that these definitions held, if it still existed: each of
    /// their units is given, or has lost its source file.
    bool areAllAccountedFor(llvm::ArrayRef<FunctionRef> definitions) const;

private:
    struct Fate {
        const Unit* successor = nullptr;
        bool isAccountedFor = false;
    };
    void pairUnits(llvm::ArrayRef<const Unit*> trained, llvm::ArrayRef<const Unit*> today);
    void findDeletedFiles(const Program& baseline);

    llvm::DenseMap<const Unit*, Fate> fates_;
};

} // namespace pgolens
