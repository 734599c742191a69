#pragma once

#include "core/history/History.h"

#include <QWidget>

#include <memory>
#include <optional>

namespace pgolens {

/// The commit at a place of the plot. Place 0 is the trained one.
const CommitCost& commitAt(const History& history, std::size_t place);
/// "2024-03-01"
QString dayOf(const Commit& commit);

/// The shares that the compiler takes and that repair guesses, with one step for each commit.
class HistoryPlot : public QWidget {
    Q_OBJECT
public:
    HistoryPlot();

    /// It may be null, or not yet complete.
    void setHistory(std::shared_ptr<const History> history);
    void setPicked(std::optional<std::size_t> place);
    QPointF pixelOf(std::size_t place, double share) const;

Q_SIGNALS:
    /// By mouse or keys.
    void picked(std::size_t place);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    QRectF area() const;
    double stepWidth() const;
    std::size_t placeAt(double x) const;
    void paintAxes(QPainter& painter) const;
    void paintLegend(QPainter& painter) const;
    void paintCosts(QPainter& painter) const;
    void paintShare(QPainter& painter, double (CommitCost::*share)() const, const QPen& pen) const;

    std::shared_ptr<const History> history_;
    std::optional<std::size_t> picked_;
};

} // namespace pgolens
