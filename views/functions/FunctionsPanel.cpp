#include "views/functions/FunctionsPanel.h"

#include "core/report/Figures.h"
#include "core/support/Format.h"
#include "views/models/MatchColumns.h"
#include "views/text/Glossary.h"
#include "views/text/Text.h"
#include "views/widgets/Table.h"
#include "views/widgets/Widgets.h"

namespace pgolens {
namespace {

/// A row is the function with that id. The second column is the one to sort by at first.
std::vector<Column> columnsOf(const std::shared_ptr<const Match>& match) {
    const auto at = [match](std::size_t row) -> const FunctionMatch& { return *match->functions[row]; };
    const auto lost = [at](std::size_t row) { return at(row).weights.lost(); };
    const auto weight = [at](std::size_t row) { return at(row).weights.total(); };
    const auto state = [at](std::size_t row) { return at(row).state; };
    const auto share = [weight, total = match->weights.total()](std::size_t row) {
        return shareOf(weight(row), total);
    };

    std::uint64_t mostLost = 0;
    std::uint64_t heaviest = 0;
    for (const std::shared_ptr<const FunctionMatch>& function : match->functions) {
        mostLost = std::max(mostLost, function->weights.lost());
        heaviest = std::max(heaviest, function->weights.total());
    }
    const auto weightBar = [weight, heaviest](std::size_t row) { return shareOf(weight(row), heaviest); };

    Column name = functionColumn(match, [](std::size_t row) { return FunctionId(row); });
    Column weights =
        weightColumn(QObject::tr("Weight"), match->kind, weight).explained(explain("weight")).breakingTies();
    std::vector<Column> columns;
    if (isCompared(*match)) {
        columns = {std::move(name).withState(state),
                   weightColumn(QObject::tr("Lost"), match->kind, lost)
                       .explained(explain("lost"))
                       .withBar([lost, mostLost](std::size_t row) { return shareOf(lost(row), mostLost); }),
                   std::move(weights).withBar(weightBar),
                   stateColumn(state).hidden(),
                   causeColumn([at](std::size_t row) { return at(row).cause; }).hidden(),
                   positionColumn(QObject::tr("Source"), [at](std::size_t row) {
                       return at(row).position;
                   }).hidden()};
    } else {
        columns = {std::move(name), std::move(weights),
                   shareColumn(QObject::tr("Share"), share)
                       .withBar(weightBar)
                       .explained(QObject::tr("Of the profile's weight."))};
    }
    columns.push_back(
        textColumn(QObject::tr("Symbol"), [at](std::size_t row) { return toQt(at(row).name); }).hidden());
    return columns;
}

} // namespace

FunctionsPanel::FunctionsPanel(Explorer& explorer)
    : View(explorer), table_(new Table(explorer, tr("Functions"))) {
    fill(body(), table_);
    setFocusProxy(table_);
    table_->setEmptyText(tr("The profile has no records."));
    table_->sortBy(1);
    table_->offerEditor();
    connect(table_, &Table::rowChosen, this,
            [&explorer](std::size_t row) { explorer.select({.function = FunctionId(row)}); });
    connect(table_, &Table::rowActivated, this, [&explorer] { explorer.showView("source"); });
}

void FunctionsPanel::refresh(Changes changes) {
    if (changes & Change::Match)
        table_->setRows(explorer().match()->functions.size(), columnsOf(explorer().match()));
    const FunctionId selected = explorer().selection().function;
    table_->setCurrentRow(selected ? std::optional<std::size_t>(selected.index()) : std::nullopt);
}

} // namespace pgolens
