#pragma once

#include "views/shell/View.h"

class QComboBox;
class QStackedWidget;
class QToolButton;

namespace pgolens {

class FunctionsPanel;
class SitesPanel;
class ViewTabs;
class WeightBar;

/// What the window shows while a profile is open: the header, the functions, and the views in their tabs.
class Workbench : public QWidget {
    Q_OBJECT
public:
    /// The window's actions that have a button in the header.
    struct Buttons {
        QAction* back = nullptr;
        QAction* forward = nullptr;
        QAction* find = nullptr;
        QMenu* exports = nullptr;
    };

    explicit Workbench(Explorer& explorer);

    void addHeader(const Buttons& buttons);
    /// In the order of `registeredViews`.
    const std::vector<View*>& views() const { return views_; }
    /// Whether the current view has the sites below it.
    QAction* sitesToggle() const { return sitesToggle_; }
    /// Moves the focus round the functions, the view and the sites.
    void focusNextPane();

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void showView(const QString& name);
    void listProfiles();
    void selectWorstFunction();
    void placeSidePanel();
    void placeSites();
    QString sitesSetting() const;

    Explorer& explorer_;
    QComboBox* profiles_;
    WeightBar* weightBar_;
    FunctionsPanel* functions_;
    QStackedWidget* sides_;
    ViewTabs* tabs_;
    SitesPanel* sites_;
    QAction* sitesToggle_;
    /// Stands in for the sites where the window is too low for them.
    QToolButton* sitesHandle_;
    std::vector<View*> views_;
};

} // namespace pgolens
