#include "views/heatmap/TreemapPane.h"

#include "core/callgraph/FilteredProfile.h"
#include "core/support/Format.h"
#include "views/drawing/DifferenceSwitch.h"
#include "views/drawing/Drawing.h"
#include "views/drawing/Legend.h"
#include "views/heatmap/TreemapChart.h"
#include "views/text/Text.h"
#include "views/theme/Theme.h"
#include "views/widgets/Widgets.h"

#include <QAction>
#include <QBoxLayout>
#include <QToolButton>

namespace pgolens {

TreemapPane::TreemapPane(Explorer& explorer, const DifferenceSwitch* difference)
    : View(explorer), chart_(new TreemapChart), legend_(new Legend), difference_(difference),
      controls_(new QWidget), path_(plainLabel({}, TextStyle::Muted)),
      zoomOut_(scopedAction(chart_, tr("Zoom out"), tr("Show the folder above"),
                            {Qt::Key_Backspace, Qt::Key_Escape}, [this] { chart_->zoomOut(); })) {
    fill(body(), column({chart_, legend_}, chart_));
    setFocusProxy(chart_);
    legend_->setObjectName("Treemap legend");
    path_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* row = new QHBoxLayout(controls_);
    row->setContentsMargins(12, 0, 0, 0);
    row->addWidget(path_, 1);

    row->addWidget(buttonFor(zoomOut_));

    connect(difference_, &QCheckBox::toggled, this, &TreemapPane::rebuild);
    connect(chart_, &TreemapChart::zoomChanged, this, &TreemapPane::showPath);
    connect(chart_, &TreemapChart::functionChosen, this,
            [&explorer](FunctionId function) { explorer.select({function}); });
    connect(chart_, &TreemapChart::functionActivated, this, [&explorer] { explorer.showView("source"); });
}

void TreemapPane::refresh(Changes changes) {
    chart_->setFoldsNames(explorer().foldsNames());
    if (changes & Change::Profile)
        chart_->setData(nullptr);
    if (changes & (Change::Match | Change::Comparison | Change::Exploration))
        rebuild();
    else if (changes & Change::Selection)
        followSelection();
}

void TreemapPane::rebuild() {
    builder_.run(
        [profile = explorer().filtered(), differences = difference_->differences()](Job&) {
            const std::shared_ptr<const Match>& match = profile->match();
            const auto weightsOf = [&](FunctionId function) { return profile->weightsOf(function); };
            return shareLarge(TreemapData{match, buildSourceTree(*match, differences(), weightsOf),
                                          profile->scale(), profile->isPlain(), profile->isEstimated(),
                                          match->traits().weighsAllocations
                                              ? askersOfFunctions(*match, profile->contextWeights())
                                              : std::vector<MainAsker>()});
        },
        [this](std::shared_ptr<const TreemapData> data) {
            chart_->setData(std::move(data));
            showLegend();
            followSelection();
        });
}

void TreemapPane::followSelection() {
    const std::uint32_t function = explorer().selection().function.index();
    if (const TreemapData* data = chart_->data())
        chart_->setCurrent(function < data->tree.leaves.size() ? data->tree.leaves[function] : SourceId());
}

void TreemapPane::showPath() {
    QStringList names;
    for (SourceId node = chart_->zoomed(); node && chart_->data(); node = chart_->data()->tree[node].parent)
        names.prepend(chart_->nameOf(node));
    if (chart_->skipped() > 0)
        names << tr("all but the %1 largest").arg(chart_->skipped());
    zoomOut_->setEnabled(names.size() > 1);
    const QString path = names.size() > 1 ? names.join(" › ") : tr("Double-click a tile to zoom in.");
    path_->setText(path_->fontMetrics().elidedText(path, Qt::ElideLeft, std::max(path_->width(), 240)));
}

void TreemapPane::showLegend() {
    const Match& match = *chart_->data()->match;
    std::vector<LegendEntry> entries = {{tr("Area is %1.").arg(toQt(chart_->data()->scale.unit()))}};
    if (const SourceTree& tree = chart_->data()->tree; tree.compares) {
        entries = {{tr("Area is the greater share.")}, changeScale()};
        if (const double missing = 1 - tree.nodes.front().amounts.difference.second; missing > 0.001)
            entries.push_back({tr("%1 of the second profile is in functions that this one lacks.")
                                   .arg(toQt(formatPercent(missing)))});
    } else if (match.weights[State::Unknown] > 0) {
        entries.push_back(heatScale(tr("light"), tr("heavy")));
        entries.push_back({tr("What is lost is known only where the profile is matched to code.")});
    } else {
        entries.push_back(LegendEntry::scale(tr("none lost"), tr("all lost"),
                                             [](double share) { return theme().loss(share); }));
        if (match.weights[State::Recovered] > 0) {
            entries.push_back(LegendEntry::state(State::Recovered));
            entries.back().text += tr(": lost to the compiler, won back by repair");
        }
    }
    if (chart_->data()->isEstimated && match.program)
        entries.push_back({tr("Lines and blocks keep their whole counts.")});
    legend_->setEntries(std::move(entries));
}

} // namespace pgolens
