#include "views/functions/SitesPanel.h"

#include "core/callgraph/FilteredProfile.h"
#include "core/match/memory/SiteTraffic.h"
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

/// Only contexts tell which sites a filter's weight passes.
bool weighsContexts(const FilteredProfile& profile) {
    return !profile.isPlain() && profile.match()->traits().weighsAllocations;
}

/// Where it `weighsContexts`, this is not for the UI thread.
std::vector<Column> columnsOf(const FilteredProfile& profile, FunctionId function, bool folded) {
    const std::shared_ptr<const Match>& match = profile.match();
    const auto at = [match, function](std::size_t row) -> const SiteMatch& {
        return (*match)[function].sites[row];
    };
    Cells<std::uint64_t> weight = [at](std::size_t row) { return at(row).weight; };
    if (weighsContexts(profile))
        weight = [weights = shareLarge(weighSites(*match, function, profile.contextWeights()))](
                     std::size_t row) { return (*weights)[row]; };
    std::vector<Column> columns = {
        positionColumn(QObject::tr("Place"), [at](std::size_t row) { return at(row).position; }),
        textColumn(QObject::tr("Kind"),
                   [at](std::size_t row) {
                       return at(row).inlined ? QObject::tr("inlined call") : roleText(at(row).role);
                   })
            .explained(explain("site")),
        labelColumn(QObject::tr("Target"), folded,
                    [at](std::size_t row, bool fold) { return targetsText(at(row), fold); }),
        weightColumn(QObject::tr("Weight"), profile.scale(), weight)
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
        changes & (Change::Match | Change::Names | Change::Exploration)) {
        const std::shared_ptr<const FilteredProfile> profile = explorer().filtered();
        table_->setEmptyText(function ? tr("The function has no calls or other sites.")
                                      : tr("Select a function to see its calls and other sites."));
        table_->setRemark(weighsContexts(*profile)
                              ? (profile->filter().isActive() ? tr("in %1, filtered") : tr("in %1"))
                                    .arg(toQt(profile->scale().unit()))
                          : profile->isPlain() ? QString()
                                               : tr("not filtered"));
        const auto columns = [profile, id = function_, folded = explorer().foldsNames()](const auto&...) {
            return columnsOf(*profile, id, folded);
        };
        const auto show = [this, count = function ? function->sites.size() : 0](std::vector<Column> made) {
            const std::size_t rows = made.empty() ? 0 : count;
            table_->setRows(rows, std::move(made));
            table_->setCurrentRow(explorer().selection().site);
        };
        runner_.cancel();
        show(function && !weighsContexts(*profile) ? columns() : std::vector<Column>());
        if (function && weighsContexts(*profile))
            runner_.run(columns, show);
    }
    table_->setCurrentRow(selection.site);
}

} // namespace pgolens
