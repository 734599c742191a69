#pragma once

#include "core/diagnose/Inquiry.h"

// Each adds the findings of one cause, and is defined in the file named after its id. The readers of profiles
// give "truncated" as an error, and "format-version" too where pgolens itself cannot read a file.

namespace pgolens {

void findCorruptCounters(Inquiry& inquiry);
void findEmptyProfile(Inquiry& inquiry);
void findNoHints(Inquiry& inquiry);
void findUnresolvedTargets(Inquiry& inquiry);
void findWrongKind(Inquiry& inquiry);

// These need code.
void findEditedCallees(Inquiry& inquiry);
void findBareNames(Inquiry& inquiry);
void findNoDebugInfo(Inquiry& inquiry);
void findOtherCodegenUnits(Inquiry& inquiry);
void findOtherDiscriminators(Inquiry& inquiry);
void findOtherPipeline(Inquiry& inquiry);
void findUnknownFlags(Inquiry& inquiry);
void findPathPrefixes(Inquiry& inquiry);
void findRehashedCrates(Inquiry& inquiry);
void findRenames(Inquiry& inquiry);
/// Bare IR of another clang, which has gone through this LLVM's passes.
void findReplayedCompiler(Inquiry& inquiry);
void findSymbolSuffixes(Inquiry& inquiry);
void findUnreadableVersion(Inquiry& inquiry);
void findUntrainedUnits(Inquiry& inquiry);
/// A profile that was trained with another clang than today's.
void findUpgradedCompiler(Inquiry& inquiry);
void findWrongProgram(Inquiry& inquiry);
void findWrongStage(Inquiry& inquiry);

} // namespace pgolens
