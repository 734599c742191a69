#pragma once

#include "views/triage/sheet/Sheet.h"

#include <QFontMetrics>
#include <QRect>

class QPainter;

namespace pgolens {

/// Where the parts of a sheet are in a viewport.
class SheetGeometry {
public:
    SheetGeometry(const Sheet& sheet, QSize size, int topRow);

    QRect column(Side side) const;
    QRect heading() const { return {0, 0, size_.width(), headingHeight_}; }
    /// Between the columns, for the joins.
    QRect channel() const;
    /// At the right edge, for the marks of all differences.
    QRect map() const;
    QRect cell(Spot spot) const;
    /// Where joins meet a cell.
    QPointF port(Spot spot) const;
    std::optional<Spot> spotAt(QPoint point) const;

    int topRow() const { return topRow_; }
    /// Those that show whole.
    int visibleRows() const { return std::max(1, (size_.height() - headingHeight_) / rowHeight_); }
    int letterWidth() const { return letterWidth_; }
    int countWidth() const { return countWidth_; }
    int numberWidth() const { return numberWidth_; }
    int textWidth() const { return column(Side::Today).width() - countWidth_ - numberWidth_; }

private:
    QSize size_;
    int rowCount_;
    int topRow_;
    int rowHeight_;
    int headingHeight_;
    int letterWidth_;
    int countWidth_;
    int numberWidth_;
};

/// What the user is doing with a sheet.
struct SheetState {
    std::optional<Spot> cursor;
    /// The cell that waits for a partner.
    std::optional<Spot> pinning;
    bool hasFocus = false;
    /// In pixels.
    int textOffset = 0;
};

void paintSheet(QPainter& painter, const Sheet& sheet, const SheetGeometry& geometry,
                const SheetState& state);

} // namespace pgolens
