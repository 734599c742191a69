#pragma once

#include "core/diagnose/CauseSearch.h"

// Each adds the findings of one cause, and is defined in the file named after its id. The readers of profiles
// give "truncated" as an error, and "format-version" too where pgolens itself cannot read a file.

namespace pgolens {

void findCorruptCounters(CauseSearch& search);
void findEmptyProfile(CauseSearch& search);
void findNoHints(CauseSearch& search);
void findUnresolvedTargets(CauseSearch& search);
void findWrongKind(CauseSearch& search);

// These need code.
void findEditedCallees(CauseSearch& search);
void findBareNames(CauseSearch& search);
void findNoDebugInfo(CauseSearch& search);
/// Flags that a trial has shown to fit the profile better.
void findPipelineByTrial(CauseSearch& search);
/// Flags of the training build that show in the profile's records.
void findOtherPipeline(CauseSearch& search);
/// Flags and macros that differ from the baseline's.
void findOtherBuild(CauseSearch& search);
void findOtherMains(CauseSearch& search);
void findColdFunctionsMarkedHot(CauseSearch& search);
void findIgnoredHints(CauseSearch& search);
void findMemProfAtO0(CauseSearch& search);
void findUnitsWithoutUseFlag(CauseSearch& search);
void findUnknownFlags(CauseSearch& search);
void findPathPrefixes(CauseSearch& search);
void findOtherCodegenUnits(CauseSearch& search);
void findOtherDiscriminators(CauseSearch& search);
void findRehashedCrates(CauseSearch& search);
void findRenames(CauseSearch& search);
/// Bare IR of another clang, which has gone through this LLVM's passes.
void findReplayedCompiler(CauseSearch& search);
void findSymbolSuffixes(CauseSearch& search);
void findUnreadableVersion(CauseSearch& search);
void findUntrainedUnits(CauseSearch& search);
/// A profile that was trained with another clang than today's.
void findUpgradedCompiler(CauseSearch& search);
void findWrongProgram(CauseSearch& search);
void findWrongStage(CauseSearch& search);

/// Whether the unit's own command gives the compiler a profile of the match's kind.
bool isGivenProfile(const Unit& unit, const Match& match);

} // namespace pgolens
