#pragma once

#include "core/match/Match.h"
#include "views/allocations/LogAxis.h"

#include <QWidget>

namespace pgolens {

struct PlotPoint {
    AllocationId context;
    double lifetime = 0;
    double density = 0;
    std::uint64_t bytes = 0;
};

/// The largest first, with those left out that a larger one would hide. Safe in any thread.
std::vector<PlotPoint> plotPoints(const Match& match, llvm::ArrayRef<AllocationId> contexts);

/// Allocation contexts by lifetime and access density, with the two cold thresholds as lines to drag.
class LifetimePlot : public QWidget {
    Q_OBJECT
public:
    LifetimePlot();

    void setPoints(std::shared_ptr<const Match> match, std::vector<PlotPoint> points);
    void setThresholds(double lifetime, double density);
    void setSelected(AllocationId context);
    /// Where a lifetime and a density are in the widget.
    QPointF pixelOf(double lifetime, double density) const;

Q_SIGNALS:
    /// While the user drags or presses an arrow key. `isFinal` once they let go.
    void thresholdsMoved(double lifetime, double density, bool isFinal);
    void contextClicked(pgolens::AllocationId context);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    QRectF area() const;
    void fitAxes();
    void paintAxes(QPainter& painter) const;
    void paintThresholds(QPainter& painter) const;
    void paintPoints(QPainter& painter) const;
    /// The thresholds that a drag from here moves.
    Qt::Orientations gripAt(QPointF pixel) const;
    const PlotPoint* pointAt(QPointF pixel) const;

    std::shared_ptr<const Match> match_;
    std::vector<PlotPoint> points_;
    LogAxis lifetimes_{0, 1};
    LogAxis densities_{0, 1};
    double coldLifetime_ = 0;
    double coldDensity_ = 0;
    AllocationId selected_;
    Qt::Orientations dragged_;
};

} // namespace pgolens
