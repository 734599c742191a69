#include "views/triage/UnusedPanel.h"

#include "core/project/ProjectFile.h"
#include "views/drawing/Drawing.h"
#include "views/text/Text.h"
#include "views/triage/Deciding.h"

#include <QAction>
#include <QToolButton>

namespace pgolens {
namespace {

struct UnusedRow {
    Symbol symbol;
    Verdict verdict = Verdict::Open;
    QString reason;
};

std::vector<UnusedDecision> unusedDecisions(const Explorer& explorer) {
    std::vector<UnusedDecision> unused = explorer.analysis()->recovery->unusedDecisions;
    std::set<ProfileKind> openKinds;
    for (const std::shared_ptr<const Analysis>& analysis : explorer.analyses())
        openKinds.insert(analysis->match().kind);
    for (const DecisionKey& key : llvm::make_first_range(explorer.decisions().repairs))
        if (!openKinds.contains(key.kind))
            unused.push_back({key, "no " + describeKind(key.kind).str() + " is open"});
    return unused;
}

} // namespace

UnusedPanel::UnusedPanel(Explorer& explorer) : Table(explorer, tr("No longer apply")), explorer_(explorer) {
    QAction* forget = scopedAction(this, tr("Forget"), tr("Remove the whole decision on this function"),
                                   {QKeySequence::Delete}, [this] {
                                       if (currentRow())
                                           changeDecision(explorer_, tr("Forget"), keys_[*currentRow()],
                                                          [](Decision& decision) { decision = {}; });
                                   });
    addRowAction(forget);
    addTool(buttonFor(forget));
    hide();
}

void UnusedPanel::reload() {
    auto rows = std::make_shared<std::vector<UnusedRow>>();
    keys_.clear();
    for (const UnusedDecision& unused : unusedDecisions(explorer_)) {
        keys_.push_back(unused.key);
        rows->push_back({symbolOf(unused.key, explorer_), decisionOn(explorer_, unused.key).verdict,
                         toQt(unused.reason)});
    }
    const auto verdict = [rows](std::size_t row) { return toQt(verdictName((*rows)[row].verdict)); };
    const auto reason = [rows](std::size_t row) { return (*rows)[row].reason; };
    setRows(rows->size(),
            {nameColumn(tr("Function"), [rows](std::size_t row) { return (*rows)[row].symbol; }).stretched(1),
             textColumn(tr("Why"), reason).stretched(3).withToolTip([verdict, reason](std::size_t row) {
                 return pgolens::toolTip(sentence(reason(row)), {tr("Your verdict: %1").arg(verdict(row))});
             }),
             textColumn(tr("Verdict"), verdict).hidden()});
    if (!currentRow() && !rows->empty())
        setCurrentRow(0);
    setVisible(!rows->empty());
}

} // namespace pgolens
