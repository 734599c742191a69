#include "views/drawing/DiagramPane.h"

#include "views/text/Text.h"
#include "views/widgets/Widgets.h"

#include <llvm/ADT/StringExtras.h>

#include <QAction>
#include <QBoxLayout>
#include <QSpinBox>
#include <QToolButton>

namespace pgolens {
namespace {

/// All that a layout depends on.
std::string shapeOf(const Diagram& diagram) {
    std::string shape;
    for (const DiagramNode& node : diagram.nodes)
        shape += node.heading + '\n' + node.title + '\n' + llvm::join(node.details, "\n") + '\t';
    for (const DiagramEdge& edge : diagram.edges)
        shape += std::to_string(edge.from) + '\n' + std::to_string(edge.to) + '\n' + edge.label + '\t';
    return shape;
}

} // namespace

DiagramPane::DiagramPane(Explorer& explorer, const QString& name, QString fileName)
    : explorer_(explorer), fileName_(std::move(fileName)), controls_(controlRow()),
      canvas_(new DiagramCanvas(name)), legend_(new Legend) {
    fill(this, column({controls_->parentWidget(), canvas_, legend_}, canvas_));
    legend_->setObjectName(name + " legend");
    setFocusProxy(canvas_);

    cancel_ = scopedAction(this, tr("Cancel layout"), tr("Stop laying out the graph"), {Qt::Key_Escape},
                           [this] { stopWith(tr("The layout was cancelled.")); });
    retry_ = scopedAction(this, tr("Lay out again"), tr("Try the layout again"), {},
                          [this] { Q_EMIT retryRequested(); });
    // They float over the canvas, so that the controls do not jump.
    auto* overlay = new QHBoxLayout(canvas_);
    overlay->setAlignment(Qt::AlignTop | Qt::AlignHCenter);
    for (QAction* action : {cancel_, retry_}) {
        QToolButton* button = buttonFor(action);
        button->setStyleSheet("QToolButton { background: palette(window); border-color: palette(mid); }");
        overlay->addWidget(button);
        connect(action, &QAction::visibleChanged, button, [=] { button->setVisible(action->isVisible()); });
        action->setVisible(false);
    }
    connect(&runner_, &Runner::runningChanged, cancel_, &QAction::setVisible);

    controls_->addStretch();
    constexpr double step = 1.25;
    for (QAction* action :
         {scopedAction(canvas_, "−", tr("Zoom out"), {Qt::Key_Minus}, [this] { canvas_->zoomBy(1 / step); }),
          scopedAction(canvas_, "+", tr("Zoom in"), {Qt::Key_Plus, Qt::Key_Equal},
                       [this] { canvas_->zoomBy(step); }),
          scopedAction(canvas_, tr("Fit"), tr("Show the whole graph"), {Qt::Key_0},
                       [this] { canvas_->fit(); }),
          scopedAction(canvas_, tr("Export…"), tr("Save the graph as SVG, PNG, PDF or DOT"), {Qt::Key_X},
                       [this] { exportPicture(); })})
        controls_->addWidget(buttonFor(action));
}

void DiagramPane::addControl(QWidget* control) {
    controls_->insertWidget(controlCount_++, control);
}

QSpinBox* DiagramPane::addNumber(const QString& name, const QString& help, int least, int most, int value) {
    auto* box = new QSpinBox;
    box->setObjectName(name);
    box->setAccessibleName(help);
    box->setToolTip(pgolens::toolTip({}, {help}));
    box->setPrefix(name + ' ');
    box->setRange(least, most);
    box->setValue(value);
    box->setKeyboardTracking(false);
    addControl(box);
    return box;
}

void DiagramPane::setKey(std::vector<LegendEntry> key) {
    key_ = std::move(key);
    showLegend();
}

void DiagramPane::showLegend() {
    std::vector<LegendEntry> entries = key_;
    if (canvas_->picture())
        entries.push_back({toQt(canvas_->picture()->diagram.summary)});
    legend_->setEntries(std::move(entries));
}

void DiagramPane::showMessage(const QString& message) {
    runner_.cancel();
    retry_->setVisible(false);
    canvas_->setMessage(message);
    showLegend();
}

void DiagramPane::stopWith(const QString& message) {
    showMessage(message);
    retry_->setVisible(true);
}

void DiagramPane::layOut(Diagram diagram, std::function<void(std::shared_ptr<const Picture>)> done) {
    retry_->setVisible(false);
    if (!canvas_->picture())
        canvas_->setMessage(tr("Laying out the graph…"));
    const std::string shape = shapeOf(diagram);
    auto finish = [this, diagram, done = std::move(done)] {
        done(std::make_shared<Picture>(diagram, *layout_));
        showLegend();
    };
    if (layout_ && shape == shape_) {
        runner_.cancel();
        return finish();
    }
    using Outcome = std::variant<Layout, QString>;
    runner_.run(
        [diagram = std::move(diagram)](Job& job) -> Outcome {
            Expected<Layout> layout = pgolens::layOut(diagram, defaultLayoutLimit, job);
            if (!layout)
                return toQt(llvm::toString(layout.takeError()));
            return std::move(*layout);
        },
        [this, shape, finish = std::move(finish)](Outcome outcome) {
            if (const auto* error = std::get_if<QString>(&outcome))
                return stopWith(sentence(*error) + ' ' + tr("Fewer nodes are quicker to lay out."));
            shape_ = shape;
            layout_ = std::make_shared<Layout>(std::move(std::get<Layout>(outcome)));
            finish();
        });
}

void DiagramPane::exportPicture() {
    const std::shared_ptr<const Picture> picture = canvas_->picture();
    if (!picture)
        return explorer_.notify(tr("There is no graph to export."));
    const QString path = askSavePath(this, tr("Export the graph"), fileName_,
                                     tr("SVG (*.svg);;PNG (*.png);;PDF (*.pdf);;Graphviz (*.dot)"));
    exportInBackground(explorer_, path, [picture, path = path.toStdString()](Job& job) {
        return exportDiagram(picture->diagram, path, defaultLayoutLimit, job);
    });
}

} // namespace pgolens
