#include "views/functions/SitesPanel.h"

#include "core/report/Figures.h"
#include "views/models/MatchColumns.h"
#include "views/text/Glossary.h"
#include "views/text/Text.h"
#include "views/widgets/Table.h"
#include "views/widgets/Widgets.h"

namespace pgolens {
namespace {

constexpr int weightColumnIndex = 3;

QString targetsText(const SiteMatch& site, bool folded) {
    if (site.targets.empty())
        return site.hint == AllocationHint::None ? QString()
                                                 : QObject::tr("hint: %1").arg(hintText(site.hint));
    const QString first = targetText(site.targets.front(), site.role, folded);
    return site.targets.size() == 1
               ? first
               : QObject::tr("%1, and %2 more").arg(first, QString::number(site.targets.size() - 1));
}

std::vector<Column> columnsOf(const std::shared_ptr<const Match>& match, FunctionId function, bool folded) {
    const auto at = [match, function](std::size_t row) -> const SiteMatch& {
        return (*match)[function].sites[row];
    };
    std::vector<Column> columns = {
        positionColumn(QObject::tr("Place"), [at](std::size_t row) { return at(row).position; }),
        textColumn(QObject::tr("Kind"),
                   [at](std::size_t row) {
                       return at(row).inlined ? QObject::tr("inlined call") : roleText(at(row).role);
                   })
            .explained(explain("site")),
        labelColumn(QObject::tr("Target"), folded,
                    [at](std::size_t row, bool fold) { return targetsText(at(row), fold); }),
        weightColumn(QObject::tr("Weight"), match->kind, [at](std::size_t row) { return at(row).weight; })
            .explained(QObject::tr(
                "The weight that flows through the site. Sites do not add up to their function."))};
    if (isCompared(*match)) {
        columns.push_back(stateColumn([at](std::size_t row) { return at(row).state; }));
        columns.push_back(causeColumn([at](std::size_t row) { return at(row).cause; }));
    }
    return columns;
}

} // namespace

SitesPanel::SitesPanel(Explorer& explorer) : View(explorer), table_(new Table(explorer, tr("Sites"))) {
    fill(body(), table_);
    setFocusProxy(table_);
    table_->sortBy(weightColumnIndex);
    table_->offerEditor();
    connect(table_, &Table::rowChosen, this, [this, &explorer](std::size_t row) {
        explorer.select({.function = function_, .site = static_cast<std::uint32_t>(row)});
    });
    connect(table_, &Table::rowActivated, this, [&explorer] { explorer.showView("source"); });
}

void SitesPanel::refresh(Changes changes) {
    const Selection& selection = explorer().selection();
    const FunctionMatch* function = explorer().selectedFunction();
    if (std::exchange(function_, selection.function) != selection.function ||
        changes & (Change::Match | Change::Names)) {
        table_->setEmptyText(function ? tr("The function has no calls or other sites.")
                                      : tr("Select a function to see its calls and other sites."));
        if (function != nullptr)
            table_->setRows(function->sites.size(),
                            columnsOf(explorer().match(), function_, explorer().foldsNames()));
        else
            table_->clear();
    }
    table_->setCurrentRow(selection.site);
}

} // namespace pgolens
