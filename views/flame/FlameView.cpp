#include "views/drawing/Drawing.h"
#include "views/drawing/ExplorationBar.h"
#include "views/drawing/Legend.h"
#include "views/drawing/SearchBox.h"
#include "views/flame/CallersPane.h"
#include "views/flame/FlameChart.h"
#include "views/text/Text.h"
#include "views/theme/Theme.h"
#include "views/widgets/Widgets.h"

#include <QAction>
#include <QBoxLayout>
#include <QButtonGroup>
#include <QPainter>
#include <QToolButton>

namespace pgolens {
namespace {

class FlameView : public View {
public:
    explicit FlameView(Explorer& explorer) : View(explorer) {
        QHBoxLayout* row = controlRow();
        direction_ = addChoices(
            row, {{"top-down", tr("Top-down"), tr("Callers above their callees")},
                  {"bottom-up", tr("Bottom-up"), tr("Each function's own weight, above its callers")}});
        row->addStretch();
        row->addWidget(foundShare_);
        row->addWidget(search_);
        QAction* reset = scopedAction(chart_, tr("Reset zoom"), tr("Show the whole profile"),
                                      {Qt::Key_Escape, Qt::Key_0}, [this] { chart_->zoomTo(ContextId(0)); });
        row->addWidget(buttonFor(reset));
        scopedAction(chart_, tr("Show source"), tr("Show the heat of the function's source"), {Qt::Key_S},
                     [&explorer] { explorer.showView("source"); });
        chart_->addActions(filterActions(explorer, this));
        chart_->setContextMenuPolicy(Qt::ActionsContextMenu);
        legend_->setObjectName("Flame graph legend");
        graphPart_ = column({row->parentWidget(), chart_, legend_}, chart_);

        noStacks_->setContentsMargins(12, 10, 12, 10);
        noStacks_->setObjectName("header");
        noStacks_->setText(
            tr("An instrumentation profile holds no stacks, so it has no flame graph; sample and MemProf "
               "profiles do. The selected function's callers and callees are below."));
        QWidget* parts =
            splitter("flame parts", Qt::Vertical, {{graphPart_, 5}, {new CallersPane(explorer), 2}});
        fill(body(), column({new ExplorationBar(explorer), noStacks_, parts}, parts));

        connect(search_, &QLineEdit::textChanged, this, &FlameView::find);
        connect(search_, &SearchBox::stepped, chart_, &FlameChart::goToFound);
        connect(direction_, &QButtonGroup::idClicked, this, [this] { rebuild(false); });
        connect(chart_, &FlameChart::zoomChanged, reset,
                [=, this] { reset->setEnabled(chart_->zoomed().index() != 0); });
        connect(chart_, &FlameChart::frameChosen, this, [this](ContextId frame) {
            if (const FunctionId function = (*chart_->tree())[frame].function)
                this->explorer().select({function});
        });
    }

    void showPane(const QString& name) override {
        if (name != "callers")
            direction_->button(name == "bottom-up" ? 1 : 0)->click();
    }

protected:
    void refresh(Changes changes) override {
        const bool hasStacks = hasContexts(explorer().match()->kind);
        noStacks_->setVisible(!hasStacks);
        graphPart_->setVisible(hasStacks);
        chart_->setFoldsNames(explorer().foldsNames());
        if (changes & Change::Profile)
            chart_->setTree(nullptr, nullptr, false);
        if (changes & (Change::Profile | Change::Names))
            find();
        if (changes & (Change::Match | Change::Exploration)) {
            rebuild(!(changes & Change::Exploration));
        } else if (changes & Change::Selection) {
            chart_->setSelected(explorer().selection().function);
            chart_->scrollToCurrent();
        }
    }

private:
    void rebuild(bool keepPlace) {
        const std::shared_ptr<const FilteredProfile> profile = explorer().filtered();
        if (!profile)
            return;
        const auto direction =
            direction_->checkedId() == 0 ? TreeDirection::TopDown : TreeDirection::BottomUp;
        builder_.run([=](Job&) { return shareLarge(buildContextTree(*profile, direction)); },
                     [=, this](std::shared_ptr<const ContextTree> tree) {
                         chart_->setTree(std::move(tree), profile, keepPlace);
                         chart_->setSelected(explorer().selection().function);
                         showLegend(*profile);
                         find();
                     });
    }

    void find() {
        if (search_->text().isEmpty() || !chart_->tree()) {
            finder_.cancel();
            return showFound(nullptr);
        }
        finder_.run(
            [tree = chart_->tree(), wanted = search_->expression(),
             folded = explorer().foldsNames()](Job& job) {
                return shareLarge(findFrames(*tree, [&](const ContextNode& node) {
                    return !job.isCancelled() && displayName(node.name, node.guid, folded).contains(wanted);
                }));
            },
            [this](const std::shared_ptr<const FoundFrames>& found) { showFound(found); });
    }

    void showFound(const std::shared_ptr<const FoundFrames>& found) {
        chart_->setFound(found);
        search_->setFound(!found || found->weight > 0);
        foundShare_->setText(
            found && explorer().filtered()
                ? tr("Found in %1").arg(toQt(explorer().filtered()->scale().shareText(found->weight)))
                : QString());
    }

    void showLegend(const FilteredProfile& profile) {
        const Match& match = *profile.match();
        std::vector<LegendEntry> entries;
        for (const State state : weightedStates)
            if (llvm::any_of(chart_->tree()->nodes,
                             [&](const ContextNode& node) { return node.state == state; }))
                entries.push_back(LegendEntry::state(state));
        const auto underline = [](State state) {
            return [state](QPainter& painter, const QRectF& area) {
                painter.fillRect(area.adjusted(0, area.height() - 3, 0, -1), theme().state(state));
            };
        };
        if (match.weights.lost() > match.weights[State::Recovered])
            entries.push_back({tr("share lost"), underline(State::Stale), 16});
        if (match.weights[State::Recovered] > 0)
            entries.push_back({tr("won back"), underline(State::Recovered), 16});
        entries.push_back(
            {tr("Width is %1; inlined frames are in italics.").arg(toQt(profile.scale().unit()))});
        if (isSampleKind(match.kind) && !match.profile->sample->isContextSensitive)
            entries.push_back({tr("This profile's stacks hold inlined calls only.")});
        legend_->setEntries(std::move(entries));
    }

    FlameChart* chart_ = new FlameChart;
    SearchBox* search_ = new SearchBox(chart_, tr("Find frames"));
    QLabel* foundShare_ = plainLabel({}, TextStyle::Muted);
    Legend* legend_ = new Legend;
    QLabel* noStacks_ = paragraph({}, TextStyle::Muted);
    QButtonGroup* direction_ = nullptr;
    QWidget* graphPart_ = nullptr;
    Runner builder_;
    Runner finder_;
};

const ViewRegistration<FlameView>
    registration({"flame",
                  "Flame",
                  40,
                  "Stacks as a flame graph, and the callers and callees of a function.",
                  false,
                  {"top-down", "bottom-up", "callers"}});

} // namespace
} // namespace pgolens
