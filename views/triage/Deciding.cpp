#include "views/triage/Deciding.h"

#include "core/diagram/Labels.h"
#include "core/project/ProjectFile.h"
#include "core/support/Format.h"
#include "views/text/Text.h"
#include "views/triage/sheet/Sheet.h"

#include <llvm/ADT/StringExtras.h>

#include <set>

namespace pgolens {

const Decision& decisionOn(const Explorer& explorer, const DecisionKey& key) {
    static const Decision none;
    const auto found = explorer.decisions().repairs.find(key);
    return found == explorer.decisions().repairs.end() ? none : found->second;
}

Symbol symbolOf(const DecisionKey& key, const Explorer& explorer) {
    Guid guid = 0;
    if (!llvm::to_integer(key.record, guid, 10))
        return {Name(key.record)};
    const FunctionId known = explorer.functionIndex()->find(guid);
    return {known ? (*explorer.match())[known].name : Name(), guid};
}

void changeDecision(Explorer& explorer, const QString& verb, const DecisionKey& key,
                    llvm::function_ref<void(Decision&)> change) {
    Decisions decisions = explorer.decisions();
    Decision& decision = decisions.repairs[key];
    change(decision);
    if (decision == Decision())
        decisions.repairs.erase(key);
    const Symbol symbol = symbolOf(key, explorer);
    constexpr std::size_t widthInMenu = 40;
    const QString name = toQt(elide(shortLabel(symbol.name, symbol.guid), widthInMenu));
    explorer.decide(verb + ' ' + QString(name).replace('&', "&&"), std::move(decisions));
}

bool isOpenFrom(const Proposal& proposal, int leastPercent) {
    return proposal.verdict == Verdict::Open && !proposal.newName.empty() &&
           confidencePercent(proposal.confidence) >= leastPercent;
}

void acceptAll(Explorer& explorer, int leastPercent) {
    Decisions decisions = explorer.decisions();
    std::size_t accepted = 0;
    for (const Proposal& proposal : explorer.analysis()->recovery->proposals)
        if (isOpenFrom(proposal, leastPercent) &&
            decisionOn(explorer, proposal.key).verdict == Verdict::Open) {
            decisions.repairs[proposal.key].verdict = Verdict::Accepted;
            ++accepted;
        }
    const QString amount = toQt(formatAmount(accepted, "proposal"));
    explorer.decide(QObject::tr("Accept %1").arg(amount), std::move(decisions));
    explorer.notify(QObject::tr("Accepted %1.").arg(amount));
}

bool canJudge(const Proposal& proposal, Verdict verdict) {
    // Rejecting keeps a record that would be dropped.
    return !proposal.newName.empty() ||
           (verdict == Verdict::Rejected ? proposal.isDead : verdict != Verdict::Accepted);
}

std::vector<DecisionKey> recordsToDecide(const Explorer& explorer, llvm::ArrayRef<FunctionId> functions,
                                         Verdict verdict) {
    const std::set<FunctionId> members(functions.begin(), functions.end());
    std::set<DecisionKey> keys;
    for (const Proposal& proposal : explorer.analysis()->recovery->proposals)
        if (members.contains(proposal.function) && canJudge(proposal, verdict) &&
            (decisionOn(explorer, proposal.key).verdict == Verdict::Open) != (verdict == Verdict::Open))
            keys.insert(proposal.key);
    return {keys.begin(), keys.end()};
}

void decideGroup(Explorer& explorer, const QString& verb, llvm::ArrayRef<FunctionId> functions,
                 Verdict verdict) {
    const std::vector<DecisionKey> keys = recordsToDecide(explorer, functions, verdict);
    Decisions decisions = explorer.decisions();
    for (const DecisionKey& key : keys) {
        decisions.repairs[key].verdict = verdict;
        if (decisions.repairs[key] == Decision())
            decisions.repairs.erase(key);
    }
    const QString amount = toQt(formatAmount(keys.size(), "loss", "losses"));
    explorer.decide(verb + ' ' + amount, std::move(decisions));
    explorer.notify(QObject::tr("%1 now %2.").arg(amount, toQt(verdictName(verdict))));
}

void pickFunction(Decision& decision, const Proposal& proposal, Name name) {
    decision.verdict = Verdict::Accepted;
    if (name != proposal.newName)
        decision = {Verdict::Accepted, name.str()};
}

} // namespace pgolens
