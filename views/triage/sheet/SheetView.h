#pragma once

#include "views/triage/sheet/SheetPainter.h"

#include <QAbstractScrollArea>

namespace pgolens {

/// Shows a sheet, and lets the user walk it and join its cells. Only the rows in sight cost anything.
class SheetView : public QAbstractScrollArea {
    Q_OBJECT
public:
    SheetView();

    /// Within one function, the cursor stays on its code. Null shows nothing.
    void setSheet(std::shared_ptr<const Sheet> sheet);
    const Sheet* sheet() const { return sheet_.get(); }
    /// None on a sheet without rows.
    std::optional<Spot> current() const { return cursor_; }
    std::optional<Spot> pinning() const { return pinning_; }
    /// In the viewport.
    QRect rectOf(Spot spot) const { return sheetGeometry().cell(spot); }

    /// Marks the current cell, or pins it to the one that is marked.
    void pin();
    /// It wraps around.
    void goToDifference(bool forward);

Q_SIGNALS:
    /// The sheet, the cursor or the mark has changed.
    void stateChanged();
    /// By the user.
    void cursorMoved();
    void pinRequested(pgolens::Spot one, pgolens::Spot other);
    /// Escape, with nothing to cancel.
    void left();

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    bool viewportEvent(QEvent* event) override;

private:
    SheetGeometry sheetGeometry() const;
    std::optional<Spot> cellAt(QPoint point) const;
    void updateRanges();
    void moveTo(Spot spot);
    void moveNear(Spot spot, int direction);
    void goToPartner();
    void setPinning(std::optional<Spot> spot);

    std::shared_ptr<const Sheet> sheet_;
    std::optional<Spot> cursor_;
    std::optional<Spot> pinning_;
    std::optional<Spot> pressed_;
};

} // namespace pgolens
