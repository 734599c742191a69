#pragma once

#include "core/compare/Flips.h"

// The parts of a comparison that depend on the kind of profile. Each takes a diff that lists its functions,
// marks the hot ones, and adds the changes inside them.
namespace pgolens {

void addInstrChanges(ProfileDiff& diff);
void addSampleChanges(ProfileDiff& diff);
void addAllocationChanges(ProfileDiff& diff);

/// Adds the flips of a function whose edges both profiles give counts for. False if they do not.
bool addExactFlips(ProfileDiff& diff, std::size_t function);
void addFlip(ProfileDiff& diff, FlippedBranch flip, ChangePlace place);
/// Adds the site if its top target differs. Both lists are heaviest first.
void addTargetChange(ProfileDiff& diff, ChangePlace place, SiteRole role, llvm::ArrayRef<Target> before,
                     llvm::ArrayRef<Target> after);

/// For `ChangePlace::importance`.
double importanceOf(const ProfileDiff& diff, CountPair weight);
/// Marks a function as hot on one side if `count` reaches `threshold`.
void markIfHot(FunctionChange::Side& side, std::uint64_t count, std::uint64_t threshold);

} // namespace pgolens
