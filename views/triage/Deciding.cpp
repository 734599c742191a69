#include "views/triage/Deciding.h"

#include "core/diagram/Labels.h"
#include "core/support/Format.h"
#include "views/text/Text.h"
#include "views/triage/sheet/Sheet.h"

#include <llvm/ADT/StringExtras.h>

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

} // namespace pgolens
