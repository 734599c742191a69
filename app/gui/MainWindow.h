#pragma once

#include "app/gui/opening/InputWatcher.h"
#include "app/gui/opening/Opener.h"
#include "views/explorer/Explorer.h"

#include <QMainWindow>

class QLabel;
class QStackedWidget;

namespace pgolens {

class Banner;
class Workbench;

class MainWindow : public QMainWindow {
    Q_OBJECT
public:
    MainWindow();
    ~MainWindow() override;

    Explorer& explorer() { return explorer_; }
    Opener& opener() { return opener_; }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void addStatusBar();
    void showProfile();
    void showLoaded(bool isNewProject);
    void updateTitle();

    Explorer explorer_;
    Opener opener_;
    InputWatcher watcher_;
    Banner* banner_ = nullptr;
    QStackedWidget* pages_ = nullptr;
    Workbench* workbench_ = nullptr;
    QLabel* summary_ = nullptr;
};

} // namespace pgolens
