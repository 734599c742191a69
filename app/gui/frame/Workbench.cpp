#include "app/gui/frame/Workbench.h"

#include "app/gui/frame/ViewTabs.h"
#include "app/gui/frame/WeightBar.h"
#include "core/report/Figures.h"
#include "views/drawing/Drawing.h"
#include "views/functions/FunctionsPanel.h"
#include "views/functions/SitesPanel.h"
#include "views/functions/WhyPanel.h"
#include "views/shell/ViewGroups.h"
#include "views/text/Text.h"
#include "views/widgets/Table.h"
#include "views/widgets/Widgets.h"

#include <QtWidgets>

namespace pgolens {
namespace {

QToolButton* arrowButton(QAction* action, const QString& arrow) {
    auto* button = new QToolButton;
    action->setIconText(arrow);
    button->setDefaultAction(action);
    button->setAccessibleName(action->text().remove('&'));
    QFont font = button->font();
    font.setPointSizeF(font.pointSizeF() * 1.35);
    button->setFont(font);
    return button;
}

/// Where the work is done: the one that the view names, else its largest control. Null if it shows none.
QWidget* mainControlOf(const QWidget& view) {
    if (view.focusProxy() != nullptr && view.focusProxy()->isVisible())
        return view.focusProxy();
    QWidget* largest = nullptr;
    const auto area = [](const QWidget* widget) { return widget ? widget->width() * widget->height() : 0; };
    for (QWidget* control : view.findChildren<QWidget*>())
        if (control->isVisible() && control->isEnabled() && (control->focusPolicy() & Qt::TabFocus) != 0 &&
            area(control) > area(largest))
            largest = control;
    return largest;
}

} // namespace

Workbench::Workbench(Explorer& explorer)
    : explorer_(explorer), profiles_(new QComboBox), weightBar_(new WeightBar),
      functions_(new FunctionsPanel(explorer)), sides_(new QStackedWidget), tabs_(new ViewTabs),
      sites_(new SitesPanel(explorer)), sitesToggle_(new QAction(tr("&Sites of the Function"), this)),
      sitesHandle_(new QToolButton) {
    tabs_->setObjectName("Views");
    tabs_->tabBar()->setAccessibleName(tr("Views"));
    // No view, shown or hidden, may force the window past the screen's edge.
    tabs_->setMinimumSize(360, 160);
    sides_->setMinimumSize(220, 160);
    sides_->addWidget(
        splitter("functions and why", Qt::Vertical, {{functions_, 65}, {new WhyPanel(explorer), 35}}));
    sides_->widget(0)->setFocusProxy(functions_);
    for (const RegisteredView& entry : registeredViews()) {
        View* view = views_.emplace_back(entry.create(explorer));
        view->setObjectName(entry.info.name);
        view->setAccessibleName(entry.info.title);
        tabs_->setTabToolTip(tabs_->addView(view, entry.info.title, groupOfView(entry.info.name).title),
                             pgolens::toolTip({}, {entry.info.summary}));
        if (view->sidePanel() != nullptr) {
            sides_->addWidget(view->sidePanel());
            connect(view, &View::noticeChanged, this, &Workbench::placeSidePanel);
        }
    }
    QSplitter* right =
        splitter("view and sites", Qt::Vertical, {{column({tabs_, sitesHandle_}, tabs_), 65}, {sites_, 35}});
    fill(this, splitter("workbench", Qt::Horizontal, {{sides_, 28}, {right, 72}}));
    layout()->setSpacing(0);
    setFocusProxy(functions_);

    sitesHandle_->setObjectName("Show the sites");
    sitesHandle_->setText(tr("▴ Show the function's sites (Ctrl+J)"));
    sitesHandle_->setProperty("link", true);
    connect(sitesHandle_, &QToolButton::clicked, sitesToggle_, &QAction::trigger);
    sitesToggle_->setCheckable(true);
    connect(sitesToggle_, &QAction::triggered, this, [this](bool shown) {
        QSettings().setValue(sitesSetting(), shown);
        placeSites();
    });
    connect(tabs_, &QTabWidget::currentChanged, this, [this] {
        selectWorstFunction();
        placeSidePanel();
        placeSites();
    });
    connect(&explorer, &Explorer::viewRequested, this, &Workbench::showView);
    connect(&explorer, &Explorer::changed, this, [this](Changes changes) {
        if (changes & Change::Profile) {
            listProfiles();
            selectWorstFunction();
        }
        if (changes & Change::Match && explorer_.match())
            weightBar_->setMatch(*explorer_.match());
        placeSites();
    });
    connect(profiles_, &QComboBox::activated, &explorer, &Explorer::setCurrentIndex);
    connect(weightBar_, &WeightBar::stateClicked, this, [this](State state) {
        if (!functions_->isVisible())
            tabs_->setCurrentIndex(0);
        QLineEdit* filter = functions_->table()->filterBox();
        const QString name = toQt(stateName(state));
        filter->setText(filter->text() == name ? QString() : name);
    });
    placeSites();
}

void Workbench::addHeader(const Buttons& buttons) {
    profiles_->setObjectName("Profile");
    profiles_->setAccessibleName(tr("Profile"));
    profiles_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    profiles_->setMaximumWidth(50 * fontMetrics().averageCharWidth());
    auto* find = new QPushButton(tr("Find function"));
    find->setToolTip(buttons.find->toolTip());
    connect(find, &QPushButton::clicked, buttons.find, &QAction::trigger);
    auto* exports = new QPushButton(tr("Export"));
    exports->setMenu(buttons.exports);
    exports->setProperty("hasMenu", true);

    auto* header = new QFrame;
    header->setObjectName("header");
    auto* row = new QHBoxLayout(header);
    row->setContentsMargins(8, 6, 10, 8);
    row->setSpacing(0);
    row->addWidget(arrowButton(buttons.back, u"←"_qs));
    row->addWidget(arrowButton(buttons.forward, u"→"_qs));
    const std::pair<QWidget*, int> spaced[] = {{profiles_, 8}, {weightBar_, 18}, {find, 18}, {exports, 8}};
    for (const auto& [widget, space] : spaced) {
        row->addSpacing(space);
        row->addWidget(widget);
    }
    auto* column = static_cast<QVBoxLayout*>(layout());
    column->insertWidget(0, header);
    column->setStretch(1, 1);
}

void Workbench::showView(const QString& name) {
    for (const auto& [entry, view] : llvm::zip(registeredViews(), views_)) {
        const bool isPane = llvm::is_contained(entry.info.panes, name.toStdString());
        if (isPane || name == entry.info.name)
            tabs_->setCurrentWidget(view);
        if (isPane)
            view->showPane(name);
    }
}

void Workbench::listProfiles() {
    profiles_->clear();
    for (const std::shared_ptr<const Analysis>& analysis : explorer_.analyses()) {
        const Match& match = analysis->match();
        const QString path = toQt(match.profile->path);
        const QString kind = toQt(kindName(match.kind));
        profiles_->addItem(path.isEmpty() ? kind : QFileInfo(path).fileName() + u"  ·  "_qs + kind);
        profiles_->setItemData(profiles_->count() - 1,
                               pgolens::toolTip(toQt(describeKind(match.kind)), {path}), Qt::ToolTipRole);
    }
    profiles_->setCurrentIndex(static_cast<int>(explorer_.currentIndex()));
    profiles_->setToolTip(profiles_->currentData(Qt::ToolTipRole).toString());
}

void Workbench::selectWorstFunction() {
    // The overview is about the whole profile. The other views start from a function.
    if (tabs_->currentIndex() == 0 || !explorer_.match() || explorer_.selection().function)
        return;
    for (const FunctionId worst : worstFunctions(*explorer_.match(), 1))
        explorer_.select({.function = worst});
}

void Workbench::placeSidePanel() {
    const View* view = views_[tabs_->currentIndex()];
    const bool hasOwn = view->sidePanel() != nullptr && view->notice().isEmpty();
    const bool hadFocus = sides_->isAncestorOf(QApplication::focusWidget());
    sides_->setCurrentWidget(hasOwn ? view->sidePanel() : sides_->widget(0));
    setFocusProxy(sides_->currentWidget());
    if (hadFocus)
        setFocus();
}

QString Workbench::sitesSetting() const {
    return "showsSites/" + tabs_->currentWidget()->objectName();
}

void Workbench::placeSites() {
    // In a lower window they would cover the Overview's costliest losses.
    constexpr int leastLinesForSites = 64;
    const bool belongs = registeredViews()[tabs_->currentIndex()].info.showsSites;
    const bool hasRoom = height() >= leastLinesForSites * fontMetrics().height();
    const bool isWanted = QSettings().value(sitesSetting(), belongs && hasRoom).toBool();
    sitesToggle_->setChecked(isWanted);
    sites_->setVisible(isWanted && explorer_.selection().function);
    sitesHandle_->setVisible(belongs && !isWanted && explorer_.selection().function);
}

void Workbench::resizeEvent(QResizeEvent* /*event*/) {
    placeSites();
}

void Workbench::focusNextPane() {
    const QWidget* focus = QApplication::focusWidget();
    QWidget* next = nullptr;
    if (sides_->isAncestorOf(focus))
        next = mainControlOf(*tabs_->currentWidget());
    if (next == nullptr && (sides_->isAncestorOf(focus) || tabs_->isAncestorOf(focus)) && sites_->isVisible())
        next = sites_;
    (next != nullptr ? next : this)->setFocus(Qt::TabFocusReason);
}

} // namespace pgolens
