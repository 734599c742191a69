#include "views/functions/FunctionsPanel.h"

#include "core/callgraph/FilteredProfile.h"
#include "core/diagram/Labels.h"
#include "core/report/Figures.h"
#include "core/support/Format.h"
#include "views/drawing/Drawing.h"
#include "views/drawing/ExplorationBar.h"
#include "views/drawing/FilterNotice.h"
#include "views/models/MatchColumns.h"
#include "views/text/Glossary.h"
#include "views/text/Text.h"
#include "views/widgets/Table.h"
#include "views/widgets/Widgets.h"

namespace pgolens {

struct FunctionRows {
    std::shared_ptr<const FilteredProfile> profile;
    /// In rising order.
    std::vector<FunctionId> functions;
    /// That of `profile`; null until it is there.
    const CallGraph* graph = nullptr;
    /// Empty where `functionColumn` has the right ones.
    std::vector<MainAsker> askers;
    std::uint64_t mostLost = 0;
    std::uint64_t heaviest = 0;
};

namespace {

/// Without code, instrumentation knows only indirect calls.
bool knowsCalls(const Match& match) {
    return match.program || match.traits().hasContexts;
}

/// It is quick only for a plain profile, and without the graph.
std::shared_ptr<const FunctionRows> listFunctions(const std::shared_ptr<const FilteredProfile>& profile,
                                                  bool withGraph) {
    FunctionRows rows = {.profile = profile, .graph = withGraph ? &profile->graph() : nullptr};
    for (std::size_t index = 0; index < profile->match()->functions.size(); ++index) {
        if (rows.graph && rows.graph->nodes[index].isFilteredOut)
            continue;
        const Weights& weights = profile->weightsOf(rows.functions.emplace_back(index));
        rows.mostLost = std::max(rows.mostLost, weights.lost());
        rows.heaviest = std::max(rows.heaviest, weights.total());
    }
    if (!profile->contextWeights().empty())
        rows.askers = askersOfFunctions(*profile->match(), profile->contextWeights());
    return shareLarge(std::move(rows));
}

Column inclusiveColumn(const std::shared_ptr<const FunctionRows>& rows) {
    const auto node = [rows](std::size_t row) -> const CallNode& {
        return rows->graph->nodes[rows->functions[row].index()];
    };
    Column column = weightColumn(
                        QObject::tr("Inclusive"), rows->profile->scale(),
                        [rows, node](std::size_t row) { return rows->graph ? node(row).inclusive : 0; },
                        [rows, node](std::size_t row) {
                            return rows->graph && rows->graph->isInclusiveEstimated(node(row));
                        })
                        .explained(QObject::tr(
                            "Its weight with that of all that it calls. ≈ marks an estimate, which takes "
                            "all calls of a function to cost the same."));
    if (!rows->graph)
        column.text = column.exact = column.toolTip = [](std::size_t) { return u"…"_qs; };
    return column;
}

/// The second column is the one to sort by at first.
std::vector<Column> columnsOf(const std::shared_ptr<const FunctionRows>& rows) {
    const std::shared_ptr<const Match>& match = rows->profile->match();
    const WeightScale& scale = rows->profile->scale();
    const auto id = [rows](std::size_t row) { return rows->functions[row]; };
    const auto at = [match, id](std::size_t row) -> const FunctionMatch& { return (*match)[id(row)]; };
    const auto lost = [rows, id](std::size_t row) { return rows->profile->weightsOf(id(row)).lost(); };
    const auto weight = [rows, id](std::size_t row) { return rows->profile->weightsOf(id(row)).total(); };
    const auto isEstimated = [rows, id](std::size_t row) {
        return rows->graph && rows->graph->nodes[id(row).index()].isOwnEstimated;
    };
    const auto state = [at](std::size_t row) { return at(row).state; };
    const auto weightBar = [weight, rows](std::size_t row) { return shareOf(weight(row), rows->heaviest); };

    Column name = functionColumn(match, id);
    if (!rows->askers.empty())
        name.asker = [rows, id](std::size_t row) { return rows->askers[id(row).index()]; };
    Column weights = weightColumn(QObject::tr("Weight"), scale, weight, isEstimated)
                         .explained(explain("weight"))
                         .breakingTies();
    std::vector<Column> columns;
    if (isCompared(*match))
        columns = {std::move(name).withState(state),
                   weightColumn(QObject::tr("Lost"), scale, lost, isEstimated)
                       .explained(explain("lost"))
                       .withBar([lost, rows](std::size_t row) { return shareOf(lost(row), rows->mostLost); }),
                   std::move(weights).withBar(weightBar)};
    else
        columns = {std::move(name), std::move(weights),
                   shareColumn(QObject::tr("Share"),
                               [weight, scale](std::size_t row) { return shareOf(weight(row), scale.total); })
                       .withBar(weightBar)
                       .explained(QObject::tr("Of the profile's weight."))};
    if (knowsCalls(*match))
        columns.push_back(inclusiveColumn(rows));
    if (isCompared(*match))
        columns.insert(columns.end(), {stateColumn(state).hidden(),
                                       causeColumn([at](std::size_t row) { return at(row).cause; }).hidden(),
                                       positionColumn(QObject::tr("Source"), [at](std::size_t row) {
                                           return at(row).position;
                                       }).hidden()});
    columns.push_back(
        textColumn(QObject::tr("Symbol"), [at](std::size_t row) { return toQt(at(row).name); }).hidden());
    return columns;
}

} // namespace

FunctionsPanel::FunctionsPanel(Explorer& explorer)
    : View(explorer), table_(new Table(explorer, tr("Functions"))) {
    fill(body(), column({new FilterNotice(explorer, true), table_}, table_));
    setFocusProxy(table_);
    table_->sortBy(1);
    table_->offerEditor();
    for (QAction* action : filterActions(explorer, this))
        table_->addRowAction(action);
    connect(table_, &Table::rowChosen, this,
            [this, &explorer](std::size_t row) { explorer.select({.function = rows_->functions[row]}); });
    connect(table_, &Table::rowActivated, this, [&explorer] { explorer.showView("source"); });
}

void FunctionsPanel::refresh(Changes changes) {
    if (!(changes & (Change::Match | Change::Exploration)))
        return followSelection();
    runner_.cancel();
    const std::shared_ptr<const FilteredProfile> profile = explorer().filtered();
    const bool needsGraph = !profile->isPlain() || knowsCalls(*profile->match());
    // The list of a new profile does not wait for the call graph.
    if (!needsGraph || changes & Change::Profile)
        showRows(profile->isPlain() ? listFunctions(profile, false) : nullptr);
    if (needsGraph)
        runner_.run([profile](Job&) { return listFunctions(profile, true); },
                    std::bind_front(&FunctionsPanel::showRows, this));
}

void FunctionsPanel::showRows(std::shared_ptr<const FunctionRows> rows) {
    rows_ = std::move(rows);
    table_->setEmptyText(!rows_                                ? tr("Filtering…")
                         : rows_->profile->filter().isActive() ? tr("The filter leaves no function.")
                                                               : tr("The profile has no records."));
    if (rows_)
        table_->setRows(rows_->functions.size(), columnsOf(rows_));
    else
        table_->clear();
    followSelection();
}

void FunctionsPanel::followSelection() {
    table_->setCurrentRow(rows_ ? rowOf(rows_->functions, explorer().selection().function) : std::nullopt);
}

} // namespace pgolens
