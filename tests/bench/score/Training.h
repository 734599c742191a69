#pragma once

#include "score/Checkout.h"

#include <llvm/ADT/ArrayRef.h>

namespace pgolens::bench {

/// How one kind of profile is trained and used.
struct Recipe {
    std::string name;
    /// As `--kind` has it.
    std::string profileKind;
    /// For both the training build and the optimised one.
    Words flags;
    Words trainingFlags;
    /// The profile's path follows it.
    std::string useFlag;
    /// Turn on LLVM's salvage of stale profiles. Empty where there is none, or where it is on by default.
    Words salvageFlags;
    bool isSampled = false;
    bool hasContexts = false;
};

llvm::ArrayRef<Recipe> recipes();

/// A run of the program.
struct Workload {
    Words arguments;
    std::string folder;

    /// Tells runs apart, also by the content of the files that the arguments name.
    Words key() const;
};

/// Trains a revision, and returns the path of its profile. Each `round` takes samples of its own, one for
/// every `period` microseconds.
std::string train(const WorkFolder& work, const Checkout& checkout, const Recipe& recipe,
                  const Workload& workload, unsigned round, unsigned period);

} // namespace pgolens::bench
