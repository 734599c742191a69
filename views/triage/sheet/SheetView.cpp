#include "views/triage/sheet/SheetView.h"

#include "views/drawing/Drawing.h"
#include "views/theme/Theme.h"

#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>

namespace pgolens {
namespace {

/// The cell of `sheet` that shows the code, or else the line, of a cell of an earlier sheet.
std::optional<Spot> findAgain(const Sheet& sheet, const Sheet& earlier, Spot spot) {
    const Cell& old = earlier[spot];
    const auto isSame = [&](std::uint32_t part) {
        return !old.parts.empty() &&
               sheet.parts(spot.side)[part].anchor == earlier.parts(spot.side)[old.parts.front()].anchor;
    };
    for (int row = 0; row < sheet.rowCount(); ++row)
        if (const Cell& cell = sheet[{spot.side, row}];
            old.parts.empty() ? old.line != 0 && cell.line == old.line : llvm::any_of(cell.parts, isSame))
            return Spot{spot.side, row};
    return std::nullopt;
}

} // namespace

SheetView::SheetView() {
    setObjectName("Trained and today's code");
    setAccessibleName(tr("Trained and today's code"));
    setFrameShape(QFrame::NoFrame);
    setContextMenuPolicy(Qt::ActionsContextMenu);
    horizontalScrollBar()->setSingleStep(24);
}

SheetGeometry SheetView::sheetGeometry() const {
    return {*sheet_, viewport()->size(), verticalScrollBar()->value()};
}

void SheetView::setSheet(std::shared_ptr<const Sheet> sheet) {
    const std::shared_ptr<const Sheet> earlier = std::exchange(sheet_, std::move(sheet));
    const bool isSameFunction = earlier && sheet_ && earlier->function == sheet_->function &&
                                earlier->shownCallee == sheet_->shownCallee;
    const auto carry = [&](std::optional<Spot> spot) {
        return isSameFunction && spot ? findAgain(*sheet_, *earlier, *spot) : std::nullopt;
    };
    const int rowsAboveCursor = cursor_ ? cursor_->row - verticalScrollBar()->value() : 0;
    const std::optional<Spot> kept = carry(cursor_);
    pinning_ = carry(pinning_);
    pressed_.reset();
    cursor_ = kept || !sheet_ || sheet_->rows.empty() ? kept : sheet_->start;
    updateRanges();
    if (cursor_) {
        const int visible = sheetGeometry().visibleRows();
        const int top = cursor_->row < visible - 2 ? 0 : cursor_->row - visible / 3;
        verticalScrollBar()->setValue(kept ? cursor_->row - rowsAboveCursor : top);
    }
    if (!isSameFunction)
        horizontalScrollBar()->setValue(0);
    viewport()->update();
    Q_EMIT stateChanged();
}

void SheetView::updateRanges() {
    int rowsOver = 0;
    int pixelsOver = 0;
    if (sheet_) {
        const SheetGeometry geometry = sheetGeometry();
        rowsOver = sheet_->rowCount() - geometry.visibleRows();
        if (sheet_->grain == Grain::Source)
            pixelsOver =
                static_cast<int>(sheet_->longestText + 1) * geometry.letterWidth() - geometry.textWidth();
        verticalScrollBar()->setPageStep(geometry.visibleRows());
        horizontalScrollBar()->setPageStep(geometry.textWidth());
    }
    verticalScrollBar()->setRange(0, std::max(0, rowsOver));
    horizontalScrollBar()->setRange(0, std::max(0, pixelsOver));
}

void SheetView::moveTo(Spot spot) {
    cursor_ = spot;
    const int top = verticalScrollBar()->value();
    const int visible = sheetGeometry().visibleRows();
    const bool isNear = spot.row >= top - 1 && spot.row <= top + visible;
    verticalScrollBar()->setValue(isNear ? std::clamp(top, spot.row - visible + 1, spot.row)
                                         : spot.row - visible / 3);
    viewport()->update();
    Q_EMIT stateChanged();
    Q_EMIT cursorMoved();
}

/// To the first cell from `spot` on that is no gap; failing that, to the first one the other way.
void SheetView::moveNear(Spot spot, int direction) {
    for (const int step : {direction, -direction})
        for (int row = std::clamp(spot.row, 0, sheet_->rowCount() - 1); row >= 0 && row < sheet_->rowCount();
             row += step)
            if ((*sheet_)[{spot.side, row}].kind != Cell::Kind::Gap)
                return moveTo({spot.side, row});
}

void SheetView::goToPartner() {
    const Side other = opposite(cursor_->side);
    if (const Cell& cell = (*sheet_)[*cursor_]; !cell.joins.empty())
        moveTo({other, sheet_->joins[cell.joins.front()].rows[other]});
}

void SheetView::goToDifference(bool forward) {
    if (!cursor_ || sheet_->differences.empty())
        return;
    const std::vector<Spot>& all = sheet_->differences;
    const auto next = forward ? std::ranges::upper_bound(all, cursor_->row, {}, &Spot::row)
                              : std::ranges::lower_bound(all, cursor_->row, {}, &Spot::row);
    moveTo(all[(next - all.begin() + (forward ? 0 : all.size() - 1)) % all.size()]);
}

void SheetView::setPinning(std::optional<Spot> spot) {
    pinning_ = spot;
    viewport()->update();
    Q_EMIT stateChanged();
}

void SheetView::pin() {
    if (!cursor_)
        return;
    setFocus();
    if (pinning_ && pinning_->side != cursor_->side) {
        const Spot marked = *pinning_;
        setPinning(std::nullopt);
        Q_EMIT pinRequested(marked, *cursor_);
    } else if (!(*sheet_)[*cursor_].parts.empty()) {
        setPinning(cursor_);
        moveNear({opposite(cursor_->side), cursor_->row}, 1);
    }
}

void SheetView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(viewport());
    painter.fillRect(viewport()->rect(), theme().surface);
    if (sheet_)
        paintSheet(painter, *sheet_, sheetGeometry(),
                   {cursor_, pinning_, hasFocus(), horizontalScrollBar()->value()});
}

void SheetView::resizeEvent(QResizeEvent* /*event*/) {
    updateRanges();
}

void SheetView::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Escape)
        return pinning_ ? setPinning(std::nullopt) : Q_EMIT left();
    // With Shift, the arrows scroll.
    if (!cursor_ || event->modifiers() & Qt::ShiftModifier)
        return QAbstractScrollArea::keyPressEvent(event);
    const auto [side, row] = *cursor_;
    switch (event->key()) {
    case Qt::Key_Up:
        return moveNear({side, row - 1}, -1);
    case Qt::Key_Down:
        return moveNear({side, row + 1}, 1);
    case Qt::Key_PageUp:
        return moveNear({side, row - sheetGeometry().visibleRows()}, -1);
    case Qt::Key_PageDown:
        return moveNear({side, row + sheetGeometry().visibleRows()}, 1);
    case Qt::Key_Home:
        return moveNear({side, 0}, 1);
    case Qt::Key_End:
        return moveNear({side, sheet_->rowCount()}, -1);
    case Qt::Key_Left:
        return moveNear({Side::Trained, row}, -1);
    case Qt::Key_Right:
        return moveNear({Side::Today, row}, -1);
    case Qt::Key_Return:
    case Qt::Key_Enter:
        return pinning_ ? pin() : goToPartner();
    default:
        return QAbstractScrollArea::keyPressEvent(event);
    }
}

std::optional<Spot> SheetView::cellAt(QPoint point) const {
    const std::optional<Spot> spot = sheet_ ? sheetGeometry().spotAt(point) : std::nullopt;
    return spot && (*sheet_)[*spot].kind != Cell::Kind::Gap ? spot : std::nullopt;
}

void SheetView::mousePressEvent(QMouseEvent* event) {
    pressed_ = cellAt(event->pos());
    if (pressed_)
        moveTo(*pressed_);
}

void SheetView::mouseMoveEvent(QMouseEvent* event) {
    const std::optional<Spot> spot = cellAt(event->pos());
    if (!(event->buttons() & Qt::LeftButton) || !pressed_ || !spot || spot == cursor_ ||
        (*sheet_)[*pressed_].parts.empty())
        return;
    // A drag becomes a pin once it reaches the other column, and stops being one if it comes back.
    const bool isAcross = sheetGeometry().column(opposite(pressed_->side)).contains(event->pos());
    pinning_ = isAcross ? pressed_ : std::nullopt;
    moveTo(isAcross ? *spot : *pressed_);
}

void SheetView::mouseReleaseEvent(QMouseEvent* event) {
    if (std::exchange(pressed_, std::nullopt) && event->button() == Qt::LeftButton && pinning_ &&
        pinning_->side != cursor_->side)
        pin();
}

void SheetView::mouseDoubleClickEvent(QMouseEvent* event) {
    if (const std::optional<Spot> spot = cellAt(event->pos())) {
        moveTo(*spot);
        goToPartner();
    }
}

bool SheetView::viewportEvent(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return QAbstractScrollArea::viewportEvent(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const std::optional<Spot> spot = cellAt(help->pos());
    QToolTip::showText(help->globalPos(), spot ? toolTipFromLines(sheet_->describe(*spot)) : QString(),
                       viewport());
    return true;
}

} // namespace pgolens
