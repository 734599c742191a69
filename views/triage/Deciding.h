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

/// Whether the verdict would have an effect on the repair or the queue.
bool canJudge(const Proposal& proposal, Verdict verdict);
/// The records of these functions that a verdict on all of them changes: the open ones, or to reopen, the
/// others.
std::vector<DecisionKey> recordsToDecide(const Explorer& explorer, llvm::ArrayRef<FunctionId> functions,
                                         Verdict verdict);
/// One step of undo. Picked functions and pins stay.
void decideGroup(Explorer& explorer, const QString& verb, llvm::ArrayRef<FunctionId> functions,
                 Verdict verdict);

/// Gives the proposal's record to today's function `name`.
void pickFunction(Decision& decision, const Proposal& proposal, Name name);

/// The function that a key names.
Symbol symbolOf(const DecisionKey& key, const Explorer& explorer);

} // namespace pgolens
