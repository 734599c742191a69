#include "app/gui/MainWindow.h"

#include "views/shell/View.h"

#include <QMenuBar>
#include <QTabWidget>

namespace pgolens {

MainWindow::MainWindow() {
    explorer_.setDarkTheme(false);
    auto* tabs = new QTabWidget;
    QMenu* menu = menuBar()->addMenu(tr("&Tools"));
    for (const RegisteredView& entry : registeredViews()) {
        View* view = entry.create(explorer_);
        view->setObjectName(entry.info.name);
        tabs->addTab(view, entry.info.title);
        for (const auto& [place, action] : view->menuActions())
            menu->addAction(action);
        connect(&explorer_, &Explorer::viewRequested, view,
                [tabs, view, info = entry.info](const QString& name) {
                    const bool isPane = llvm::is_contained(info.panes, name.toStdString());
                    if (isPane || name == info.name)
                        tabs->setCurrentWidget(view);
                    if (isPane)
                        view->showPane(name);
                });
    }
    setCentralWidget(tabs);
    resize(1366, 768);
}

MainWindow::~MainWindow() {
    // Views use the explorer until they are gone.
    delete centralWidget();
}

} // namespace pgolens
