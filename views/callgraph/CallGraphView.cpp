#include "views/callgraph/CallGraphView.h"

#include "core/callgraph/CallDiagram.h"
#include "core/callgraph/FilteredProfile.h"
#include "views/drawing/DiagramPane.h"
#include "views/drawing/DifferenceSwitch.h"
#include "views/drawing/ExplorationBar.h"
#include "views/widgets/Widgets.h"

#include <QAction>
#include <QSpinBox>
#include <QToolButton>

namespace pgolens {
namespace {

/// How many neighbours one expansion adds.
constexpr std::size_t expansionSize = 8;

/// At first the graph has as many nodes as fit the window legibly, within these bounds.
constexpr int fewestFittedNodes = 12;
constexpr int mostFittedNodes = 48;
constexpr int pixelsPerNode = 26000;

const ViewRegistration<CallGraphView> registration(
    {"callgraph", "Call graph", 30, "Who calls whom, where the weight flows, and which calls are stale."});

} // namespace

CallGraphView::CallGraphView(Explorer& explorer)
    : View(explorer), pane_(new DiagramPane(explorer, "Call graph", "callgraph.svg")),
      difference_(new DifferenceSwitch(explorer)) {
    fill(body(), column({new ExplorationBar(explorer), pane_}, pane_));
    setFocusProxy(pane_);
    addControls();
    connect(pane_, &DiagramPane::retryRequested, this, [this] { redraw(false); });
    connect(pane_->canvas(), &DiagramCanvas::nodeChosen, this, &CallGraphView::choose);
    connect(pane_->canvas(), &DiagramCanvas::nodeActivated, this, [this] { setFocused(true); });
    connect(difference_, &QCheckBox::toggled, this, &CallGraphView::rebuild);
}

void CallGraphView::addControls() {
    DiagramCanvas* canvas = pane_->canvas();
    maxNodes_ = pane_->addNumber(tr("Nodes"), tr("The most nodes to show"), 2, 500, mostFittedNodes);
    connect(maxNodes_, &QSpinBox::valueChanged, this, [this] { sizing_ = Sizing::ByUser; });
    focusAction_ =
        scopedAction(canvas, tr("Focus"), tr("Show only the callers and callees of the selected node"),
                     {Qt::Key_F}, [this] { setFocused(focusAction_->isChecked()); });
    focusAction_->setCheckable(true);
    pane_->addControl(buttonFor(focusAction_));
    callerDepth_ = pane_->addNumber(tr("Callers"), tr("Levels of callers around the focus"), 0, 99, 2);
    calleeDepth_ = pane_->addNumber(tr("Callees"), tr("Levels of callees around the focus"), 0, 99, 2);
    for (QSpinBox* number : {maxNodes_, callerDepth_, calleeDepth_})
        connect(number, &QSpinBox::valueChanged, this, [this] { redraw(false); });
    for (QSpinBox* depth : {callerDepth_, calleeDepth_}) {
        depth->setEnabled(false);
        connect(focusAction_, &QAction::toggled, depth, &QWidget::setEnabled);
    }
    pane_->addControl(buttonFor(scopedAction(
        canvas, tr("Expand"), tr("Add the heaviest hidden callers and callees of the selected node"),
        {Qt::Key_E, Qt::Key_Space}, [this] { expandCurrent(); })));
    collapseAction_ =
        scopedAction(canvas, tr("Collapse"), tr("Take back all that was expanded"), {Qt::Key_C}, [this] {
            expanded_.clear();
            redraw(true);
        });
    collapseAction_->setEnabled(false);
    pane_->addControl(buttonFor(collapseAction_));
    pane_->addControl(difference_);
    scopedAction(canvas, tr("Show source"), tr("Show the heat of the function's source"), {Qt::Key_S},
                 [this] { explorer().showView("source"); });
    canvas->addActions(filterActions(explorer(), this));
    canvas->setContextMenuPolicy(Qt::ActionsContextMenu);
}

void CallGraphView::refresh(Changes changes) {
    // The nodes that are no function of the match have other numbers then.
    if (changes & (Change::Profile | Change::Exploration)) {
        data_.reset();
        shown_ = {};
        focus_ = chosen_ = {};
        expanded_.clear();
        pruner_.cancel();
        pane_->showMessage(tr("Building the call graph…"));
        if (sizing_ != Sizing::ByUser) {
            sizing_ = Sizing::Fitting;
            setFittedNodes(width() * height() / pixelsPerNode);
        }
    }
    if (changes & (Change::Match | Change::Comparison | Change::Exploration))
        rebuild();
    else if (changes & Change::Selection)
        followSelection();
}

void CallGraphView::rebuild() {
    builder_.run([profile = explorer().filtered(), differences = difference_->differences()](
                     Job&) { return shareLarge(Data{profile, profile->graph(), differences()}); },
                 [this](std::shared_ptr<const Data> data) {
                     // Decisions may change the nodes that are only called, which come last.
                     const auto isGone = [&](NodeId node) {
                         return node &&
                                (node.index() >= data->graph.nodes.size() || data->graph[node].isFilteredOut);
                     };
                     std::erase_if(expanded_, isGone);
                     for (NodeId* node : {&focus_, &chosen_})
                         *node = isGone(*node) ? NodeId() : *node;
                     if (llvm::any_of(shown_.nodes, isGone))
                         pane_->showMessage({});
                     data_ = std::move(data);
                     if (focusAction_->isChecked() && selectedNode() != chosen_)
                         focus_ = selectedNode();
                     redraw(true);
                 });
}

void CallGraphView::redraw(bool keepPlace) {
    if (!data_)
        return;
    focusAction_->setChecked(bool(focus_));
    collapseAction_->setEnabled(!expanded_.empty());
    PruningOptions options = {std::size_t(maxNodes_->value()), focus_,    unsigned(callerDepth_->value()),
                              unsigned(calleeDepth_->value()), expanded_, selectedNode()};
    pane_->cancelLayout();
    pruner_.run(
        [data = data_, options = std::move(options)](Job&) mutable {
            // What is hot only in the second profile would be pruned.
            if (!options.focus)
                for (const FunctionId function : mostChanged(data->differences, options.maxNodes / 4))
                    options.pinned.emplace_back(function.index());
            PrunedGraph pruned = prune(data->graph, options);
            Diagram diagram = drawCallGraph(data->graph, pruned, data->differences);
            return std::pair(std::move(pruned), std::move(diagram));
        },
        [this, keepPlace](std::pair<PrunedGraph, Diagram> result) {
            if (result.first.nodes.empty())
                return pane_->showMessage(
                    data_->profile->isPlain()
                        ? tr("The profile holds no weight, so there are no calls to show.")
                        : tr("The filter and the metric leave no weight."));
            pane_->layOut(
                std::move(result.second), [=, this, pruned = std::move(result.first)](auto picture) {
                    if (sizing_ == Sizing::Fitting && !pane_->canvas()->fitsLegibly(*picture) &&
                        maxNodes_->value() > fewestFittedNodes) {
                        setFittedNodes(maxNodes_->value() * 5 / 6);
                        return redraw(false);
                    }
                    sizing_ = std::max(sizing_, Sizing::Fitted);
                    shown_ = pruned;
                    pane_->canvas()->setPicture(std::move(picture), placeOf(selectedNode()), keepPlace);
                    showKey();
                    lightContexts();
                });
        });
}

void CallGraphView::setFittedNodes(int count) {
    const QSignalBlocker blocker(maxNodes_);
    maxNodes_->setValue(std::clamp(count, fewestFittedNodes, mostFittedNodes));
}

void CallGraphView::showKey() {
    const auto hasKind = [&](CallKind kind) {
        return llvm::any_of(shown_.edges, [&](const CallEdge& edge) { return edge.kind == kind; });
    };
    std::vector<LegendEntry> key = {LegendEntry::line(tr("direct"), Stroke::Solid, ArrowHead::Triangle)};
    if (hasKind(CallKind::Indirect))
        key.push_back(LegendEntry::line(tr("indirect"), Stroke::Dashed, ArrowHead::Triangle));
    if (hasKind(CallKind::Inlined))
        key.push_back(LegendEntry::line(tr("inlined"), Stroke::Solid, ArrowHead::Diamond));
    if (hasKind(CallKind::Allocation))
        key.push_back(LegendEntry::line(tr("allocates"), Stroke::Solid, ArrowHead::Dot));
    if (hasKind(CallKind::Bridge) || hasKind(CallKind::Unknown))
        key.push_back(LegendEntry::line(tr("through hidden nodes"), Stroke::Dotted, ArrowHead::Triangle));
    if (!data_->differences.empty())
        key.push_back(changeScale());
    else
        for (const State state : weightedStates)
            if (llvm::any_of(shown_.nodes, [&](NodeId node) { return data_->graph[node].state == state; }))
                key.push_back(LegendEntry::state(state));
    pane_->setKey(std::move(key));
}

NodeId CallGraphView::selectedNode() const {
    const Selection& selection = explorer().selection();
    if (chosen_ && selection == chosenSelection_)
        return chosen_;
    // The explorer may be ahead of the graph, while this view is hidden.
    if (const auto& contexts = data_->graph.contexts;
        selection.allocation.index() < contexts.size() && !contexts[selection.allocation.index()].empty())
        return contexts[selection.allocation.index()].front();
    return selection.function.index() < data_->graph.match->functions.size() &&
                   !data_->graph.nodes[selection.function.index()].isFilteredOut
               ? NodeId(selection.function.index())
               : NodeId();
}

std::optional<std::uint32_t> CallGraphView::placeOf(NodeId node) const {
    const auto found = std::ranges::find(shown_.nodes, node);
    return found == shown_.nodes.end() ? std::nullopt
                                       : std::optional<std::uint32_t>(found - shown_.nodes.begin());
}

void CallGraphView::followSelection() {
    if (!data_)
        return;
    const NodeId node = selectedNode();
    // A choice within the graph leaves the focus where it is; one from elsewhere moves it.
    if (focus_ && node && node != chosen_ && node != focus_)
        return setFocused(true);
    if (!pane_->canvas()->picture() || (node && !placeOf(node)))
        return redraw(false);
    if (pane_->canvas()->current() != placeOf(node))
        pane_->canvas()->setCurrent(placeOf(node));
    lightContexts();
}

void CallGraphView::lightContexts() {
    const NodeId node = selectedNode();
    const AllocationFrame* frame = node ? data_->graph[node].allocation.get() : nullptr;
    if (!frame)
        return pane_->canvas()->setSpotlight({});
    // A context that was chosen elsewhere is lit alone.
    const AllocationId selected = explorer().selection().allocation;
    const bool isOne = explorer().selection() != chosenSelection_ && selected;
    auto [nodes, edges] = partsOnContexts(data_->graph, shown_,
                                          isOne ? llvm::ArrayRef(selected) : llvm::ArrayRef(frame->contexts));
    pane_->canvas()->setSpotlight({std::move(nodes), std::move(edges)});
}

void CallGraphView::choose(std::uint32_t place) {
    chosen_ = shown_.nodes[place];
    const CallNode& node = data_->graph[chosen_];
    chosenSelection_ = node.function ? Selection{node.function} : explorer().selection();
    if (node.allocation) {
        chosenSelection_.allocation = node.allocation->contexts.front();
        chosenSelection_.site = (*data_->graph.match)[chosenSelection_.allocation].site;
    }
    explorer().select(chosenSelection_);
    lightContexts();
}

void CallGraphView::setFocused(bool focused) {
    focus_ = focused && data_ ? selectedNode() : NodeId();
    if (focused && !focus_)
        explorer().notify(tr("Select a node to focus on."));
    expanded_.clear();
    redraw(false);
}

void CallGraphView::expandCurrent() {
    const std::optional<std::uint32_t> place = pane_->canvas()->current();
    if (!place)
        return explorer().notify(tr("Select a node to expand."));
    const NodeId node = shown_.nodes[*place];
    const std::vector<NodeId> neighbors = hiddenNeighbors(data_->graph, shown_.nodes, node, expansionSize);
    if (neighbors.empty())
        return explorer().notify(tr("All its callers and callees are shown."));
    expanded_.push_back(node);
    llvm::append_range(expanded_, neighbors);
    redraw(true);
}

} // namespace pgolens
