#pragma once

#include "views/shell/View.h"

namespace pgolens {

class DifferenceSwitch;
class Legend;
class TreemapChart;

/// The treemap with its legend.
class TreemapPane : public View {
    Q_OBJECT
public:
    TreemapPane(Explorer& explorer, const DifferenceSwitch* difference);

    /// Its path and buttons, for the heatmap's row of controls.
    QWidget* controls() const { return controls_; }

protected:
    void refresh(Changes changes) override;

private:
    void rebuild();
    void followSelection();
    void showPath();
    void showLegend();

    TreemapChart* chart_;
    Legend* legend_;
    const DifferenceSwitch* difference_;
    QWidget* controls_;
    QLabel* path_;
    QAction* zoomOut_;
    Runner builder_;
};

} // namespace pgolens
