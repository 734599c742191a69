#pragma once

#include "core/correspond/BlockFingerprints.h"
#include "core/correspond/CodePairing.h"

namespace pgolens {

/// Fills in `branches` and `outcomes`, given `blocks`. Two branches are the same decision if their source is
/// untouched or their conditions are equal. An edited condition is a new one.
void pairBranches(const FingerprintedCode& before, const FingerprintedCode& after, CodePairing& pairing);
/// Fills in `selects`, by the same rule.
void pairSelects(const FingerprintedCode& before, const FingerprintedCode& after, CodePairing& pairing);

} // namespace pgolens
