#pragma once

#include <QString>
#include <QTabWidget>

namespace pgolens {

/// Tabs in one row, with a caption above each run that belongs together.
class ViewTabs : public QTabWidget {
public:
    ViewTabs();

    /// Returns the tab's index.
    int addView(QWidget* view, const QString& title, const QString& group);
};

} // namespace pgolens
