#pragma once

#include "views/explorer/Explorer.h"

namespace pgolens {

/// The explorer's decision on a record. Unlike a proposal's verdict, it does not wait for the analysis.
const Decision& decisionOn(const Explorer& explorer, const DecisionKey& key);

/// One step of undo, called `verb` and the record's name. A decision that says nothing is removed.
void changeDecision(Explorer& explorer, const QString& verb, const DecisionKey& key,
                    llvm::function_ref<void(Decision&)> change);

/// Whether "accept all" at this confidence takes the proposal.
bool isOpenFrom(const Proposal& proposal, int leastPercent);
/// One step of undo.
void acceptAll(Explorer& explorer, int leastPercent);

/// The function that a key names.
Symbol symbolOf(const DecisionKey& key, const Explorer& explorer);

} // namespace pgolens
