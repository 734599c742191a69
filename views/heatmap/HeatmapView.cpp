#include "views/drawing/DifferenceSwitch.h"
#include "views/drawing/Drawing.h"
#include "views/drawing/ExplorationBar.h"
#include "views/heatmap/FlowPane.h"
#include "views/heatmap/IrPane.h"
#include "views/heatmap/SourcePane.h"
#include "views/heatmap/TreemapPane.h"
#include "views/widgets/Widgets.h"

#include <QAbstractButton>
#include <QBoxLayout>
#include <QButtonGroup>
#include <QStackedWidget>

namespace pgolens {
namespace {

/// The source is always there, below the treemap or beside the IR or the control flow.
class HeatmapView : public View {
public:
    explicit HeatmapView(Explorer& explorer)
        : View(explorer), difference_(new DifferenceSwitch(explorer)),
          treemap_(new TreemapPane(explorer, difference_)), source_(new SourcePane(explorer, difference_)) {
        QHBoxLayout* row = controlRow();
        levels_ = addChoices(
            row, {{"treemap", tr("Treemap"), tr("Folders, files and functions by weight and loss")},
                  {"source", tr("Source"), tr("The function's lines, with their counts and states")},
                  {"ir", tr("IR"), tr("Its IR, with block counts and profile metadata")},
                  {"cfg", tr("Control flow"), tr("Its blocks and branches, by count and state")}});
        row->addWidget(treemap_->controls(), 1);
        row->addStretch();
        row->addWidget(difference_);
        beside_->addWidget(new IrPane(explorer));
        beside_->addWidget(new FlowPane(explorer));
        code_ = splitter("heatmap code", Qt::Horizontal, {{source_, 9}, {beside_, 11}});
        QWidget* parts = splitter("heatmap parts", Qt::Vertical, {{treemap_, 3}, {code_, 2}});
        fill(body(), column({new ExplorationBar(explorer), row->parentWidget(), parts}, parts));
        connect(levels_, &QButtonGroup::idToggled, this, [this] { showLevel(); });
        showLevel();
    }

    void showPane(const QString& name) override {
        for (QAbstractButton* button : levels_->buttons())
            if (button->objectName() == name)
                button->setChecked(true);
        const std::array<QWidget*, 4> panes = {treemap_, source_, beside_->widget(0), beside_->widget(1)};
        panes[levels_->checkedId()]->setFocus();
    }

protected:
    void refresh(Changes /*changes*/) override { showLevel(); }

private:
    enum Level : std::uint8_t { Treemap, Source, Ir, Flow };

    void showLevel() {
        const int level = levels_->checkedId();
        const bool hasCode = !explorer().match() || explorer().match()->program;
        treemap_->setVisible(level == Treemap);
        treemap_->controls()->setVisible(level == Treemap);
        code_->setVisible(level != Treemap || hasCode);
        beside_->setVisible(level >= Ir);
        beside_->setCurrentIndex(level == Flow ? 1 : 0);
        source_->setShowsStrays(level == Source);
    }

    DifferenceSwitch* difference_;
    TreemapPane* treemap_;
    SourcePane* source_;
    QStackedWidget* beside_ = new QStackedWidget;
    QWidget* code_ = nullptr;
    QButtonGroup* levels_ = nullptr;
};

const ViewRegistration<HeatmapView>
    registration({"heatmap",
                  "Heatmap",
                  20,
                  "Where weight lies and where it is lost, from folders down to lines and IR.",
                  false,
                  {"treemap", "source", "ir", "cfg"}});

} // namespace
} // namespace pgolens
