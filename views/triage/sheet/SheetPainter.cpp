#include "views/triage/sheet/SheetPainter.h"

#include "core/diagram/Labels.h"
#include "core/support/Format.h"
#include "views/drawing/Drawing.h"
#include "views/heatmap/Syntax.h"
#include "views/text/Text.h"
#include "views/theme/Theme.h"

#include <QPainter>
#include <QPainterPath>

namespace pgolens {
namespace {

constexpr int channelWidth = 72;
constexpr int mapWidth = 8;
constexpr int padding = 8;

QColor colorOf(Fate fate, Side side) {
    switch (fate) {
    case Fate::Moved:
        return theme().state(State::Orphan);
    case Fate::Pinned:
        return theme().accent;
    case Fate::Unsure:
        return theme().state(State::Suspect);
    case Fate::Unpaired:
        return theme().state(side == Side::Trained ? State::Stale : State::Recovered);
    default:
        return blend(theme().window, theme().mutedText, 0.5);
    }
}

/// An edited line has the colour of code that went or came.
QColor colorOf(const Cell& cell, Side side) {
    return colorOf(cell.isEdited && cell.fate <= Fate::Paired ? Fate::Unpaired : cell.fate, side);
}

class SheetPainter {
public:
    SheetPainter(QPainter& painter, const Sheet& sheet, const SheetGeometry& geometry,
                 const SheetState& state)
        : painter_(painter), sheet_(sheet), geometry_(geometry), state_(state), textFont_(painter.font()),
          endRow_(std::min(sheet.rowCount(), geometry.topRow() + geometry.visibleRows() + 1)) {}

    void paint() {
        painter_.fillRect(geometry_.channel(), theme().window);
        for (const Side side : bothSides)
            paintColumn(side);
        painter_.setRenderHint(QPainter::Antialiasing);
        paintJoins();
        if (state_.pinning)
            paintPinning();
        if (state_.cursor) {
            painter_.setBrush(Qt::NoBrush);
            painter_.setPen(
                QPen(state_.hasFocus ? theme().accent : theme().mutedText, state_.hasFocus ? 2 : 1));
            painter_.drawRoundedRect(QRectF(geometry_.cell(*state_.cursor)).adjusted(1, 0.5, -1, -0.5), 2, 2);
        }
        painter_.setRenderHint(QPainter::Antialiasing, false);
        paintMap();
        paintHeading();
    }

private:
    bool isVisible(int row) const { return row >= geometry_.topRow() && row < endRow_; }
    bool isCurrent(const Join& join) const {
        return state_.cursor && join.rows[state_.cursor->side] == state_.cursor->row;
    }

    void paintHeading() {
        const QRect heading = geometry_.heading();
        painter_.fillRect(heading, theme().surface);
        painter_.fillRect(QRect(heading.bottomLeft(), heading.bottomRight()), theme().border);
        QFont bold = textFont_;
        bold.setBold(true);
        for (const Side side : bothSides) {
            QRect area(geometry_.column(side).left() + padding, 0,
                       geometry_.column(side).width() - 2 * padding, heading.height());
            const QString title = side == Side::Trained ? QObject::tr("Trained") : QObject::tr("Today");
            const auto add = [&](const QString& text, const QFont& font, const QColor& color) {
                painter_.setFont(font);
                painter_.setPen(color);
                drawFitted(painter_, area, text);
                area.setLeft(area.left() + painter_.fontMetrics().horizontalAdvance(text) + padding);
            };
            const TextExcerpt& excerpt = sheet_.excerpts[side];
            const bool lacksSource = excerpt.start.line != 0 && excerpt.lines.isEmpty();
            add(title, bold, theme().text);
            add(positionText(excerpt.start) + (lacksSource ? QObject::tr(" (not found)") : QString()),
                textFont_, theme().mutedText);
            add(sheet_.nameChange[side], textFont_, theme().text);
        }
    }

    void paintColumn(Side side) {
        if (!sheet_.absences[side].isEmpty()) {
            painter_.setFont(textFont_);
            painter_.setPen(theme().mutedText);
            painter_.drawText(geometry_.column(side).adjusted(32, 0, -32, 0),
                              Qt::AlignCenter | Qt::TextWordWrap, sheet_.absences[side]);
            return;
        }
        for (int row = geometry_.topRow(); row < endRow_; ++row)
            paintCell({side, row});
    }

    QColor fillOf(Spot spot) const {
        const Cell& cell = sheet_[spot];
        const auto leadsToCursor = [this](std::uint32_t join) { return isCurrent(sheet_.joins[join]); };
        if (spot == state_.cursor || spot == state_.pinning || llvm::any_of(cell.joins, leadsToCursor))
            return theme().selection;
        if (cell.isEdited || cell.fate > Fate::Paired)
            return blend(theme().surface, colorOf(cell, spot.side), theme().isDark ? 0.17 : 0.12);
        return cell.leftOut.isEmpty() ? theme().surface : theme().window;
    }

    void paintCell(Spot spot) {
        const Cell& cell = sheet_[spot];
        QRect area = geometry_.cell(spot);
        if (cell.kind == Cell::Kind::Gap)
            return painter_.fillRect(area, QBrush(theme().border, Qt::BDiagPattern));
        painter_.fillRect(area, fillOf(spot));
        const auto take = [&area](int width) {
            const QRect part(area.topLeft(), QSize(width, area.height()));
            area.setLeft(part.right() + 1);
            return part;
        };
        painter_.setFont(codeFont_);
        if (const QRect count = take(geometry_.countWidth()); cell.count && !count.isEmpty()) {
            if (*cell.count != 0)
                painter_.fillRect(count, theme().heat(heatOf(*cell.count, sheet_.highestCount)));
            painter_.setPen(*cell.count == 0 ? theme().mutedText : theme().text);
            painter_.drawText(count.adjusted(0, 0, -4, 0), Qt::AlignRight | Qt::AlignVCenter,
                              toQt(markIfEstimated(formatShortCount(*cell.count), cell.isEstimated)));
        }
        painter_.setPen(theme().mutedText);
        if (const QRect number = take(geometry_.numberWidth()); !cell.number.isEmpty())
            painter_.drawText(number.adjusted(0, 0, -padding, 0), Qt::AlignRight | Qt::AlignVCenter,
                              cell.number);
        area.setRight(area.right() - 4);
        if (cell.callee) {
            const int width = painter_.fontMetrics().horizontalAdvance(QObject::tr("callee")) + padding;
            painter_.save();
            painter_.setRenderHint(QPainter::Antialiasing);
            drawBadge(QPointF(area.right() - width / 2.0, QRectF(area).center().y()), QObject::tr("callee"),
                      theme().accent);
            painter_.restore();
            area.setRight(area.right() - width);
        }
        cell.kind == Cell::Kind::Source ? paintSource(cell, area) : paintPart(cell, area);
    }

    void paintSource(const Cell& cell, const QRect& area) {
        QTextLayout layout(cell.text, codeFont_);
        if (cell.leftOut.isEmpty())
            layout.setFormats(highlight(cell.text, cell.language, cell.startsInComment));
        layout.beginLayout();
        const QTextLine line = layout.createLine();
        layout.endLayout();
        painter_.setPen(cell.leftOut.isEmpty() ? theme().text
                                               : blend(theme().mutedText, theme().surface, 0.3));
        painter_.setClipRect(area);
        layout.draw(&painter_, QPointF(area.left() - state_.textOffset,
                                       area.top() + (area.height() - line.height()) / 2));
        painter_.setClipping(false);
    }

    void paintPart(const Cell& cell, QRect area) {
        if (sheet_.grain == Grain::Blocks && cell.kind == Cell::Kind::Call)
            area.setLeft(area.left() + 2 * padding);
        painter_.setFont(textFont_);
        painter_.setPen(theme().text);
        drawFitted(painter_, area, cell.text, Qt::AlignLeft, Qt::ElideMiddle);
        area.setLeft(area.left() + painter_.fontMetrics().horizontalAdvance(cell.text) + 2 * padding);
        constexpr int leastLetters = 14;
        if (area.width() < leastLetters * geometry_.letterWidth())
            return;
        painter_.setFont(codeFont_);
        painter_.setPen(blend(theme().mutedText, theme().surface, 0.15));
        drawFitted(painter_, area, cell.aside);
    }

    /// An end that is far out of sight is drawn as if it were near, or its line would hug the column.
    QPointF portInReach(Spot spot) const {
        constexpr int reach = 6;
        return geometry_.port({spot.side, std::clamp(spot.row, geometry_.topRow() - reach, endRow_ + reach)});
    }

    void drawCurve(QPointF from, QPointF to, const QPen& pen) {
        const double middle = (from.x() + to.x()) / 2;
        QPainterPath path(from);
        path.cubicTo({middle, from.y()}, {middle, to.y()}, to);
        painter_.strokePath(path, pen);
        painter_.setPen(Qt::NoPen);
        painter_.setBrush(pen.color());
        for (const QPointF end : {from, to})
            painter_.drawEllipse(end, pen.widthF() + 1, pen.widthF() + 1);
    }

    void paintJoins() {
        std::vector<const Join*> joins;
        for (int row = geometry_.topRow(); row < endRow_; ++row)
            for (const Side side : bothSides) {
                const Cell& cell = sheet_[{side, row}];
                for (const std::uint32_t index : cell.joins)
                    if (const Join& join = sheet_.joins[index];
                        side == Side::Trained || !isVisible(join.rows.trained))
                        joins.push_back(&join);
                if (cell.fate == Fate::Unpaired)
                    drawBadge(geometry_.port({side, row}) + QPointF(side == Side::Trained ? 5 : -5, 0),
                              side == Side::Trained ? u"−"_qs : u"+"_qs, colorOf(cell.fate, side));
            }
        std::ranges::stable_sort(
            joins, {}, [this](const Join* join) { return std::pair(isCurrent(*join), join->fate); });
        for (const Join* join : joins) {
            const bool isPlain = join->fate == Fate::Paired;
            const double width = isCurrent(*join) ? 2.4 : isPlain ? 1 : 1.5;
            drawCurve(portInReach({Side::Trained, join->rows.trained}),
                      portInReach({Side::Today, join->rows.today}),
                      QPen(isCurrent(*join) && isPlain ? theme().accent : colorOf(join->fate, Side::Today),
                           width, join->fate == Fate::Unsure ? Qt::DashLine : Qt::SolidLine));
        }
        // Only level joins keep their badges apart.
        for (const Join* join : joins)
            if (join->fate >= Fate::Pinned && (join->rows.trained == join->rows.today || isCurrent(*join)))
                drawBadge((portInReach({Side::Trained, join->rows.trained}) +
                           portInReach({Side::Today, join->rows.today})) /
                              2,
                          join->fate == Fate::Pinned
                              ? QObject::tr("pin")
                              : confidenceText(sheet_.comparison.pairs[join->pair].confidence),
                          colorOf(join->fate, Side::Today));
    }

    void drawBadge(QPointF center, const QString& text, const QColor& color) {
        QFont font = textFont_;
        font.setPointSizeF(font.pointSizeF() * 0.85);
        const QFontMetricsF metrics(font);
        QRectF area(0, 0, std::max(metrics.height(), metrics.horizontalAdvance(text) + 6), metrics.height());
        area.moveCenter(center);
        painter_.setPen(color);
        painter_.setBrush(theme().tint(color));
        painter_.drawRoundedRect(area, area.height() / 2, area.height() / 2);
        painter_.setFont(font);
        painter_.setPen(theme().text);
        painter_.drawText(area, Qt::AlignCenter, text);
    }

    void paintPinning() {
        const QPointF from = portInReach(*state_.pinning);
        const bool hasPartner = state_.cursor && state_.cursor->side != state_.pinning->side;
        drawCurve(from, hasPartner ? portInReach(*state_.cursor) : from,
                  QPen(theme().accent, 2.4, Qt::DotLine));
    }

    void paintMap() {
        const QRect map = geometry_.map();
        if (sheet_.rowCount() <= geometry_.visibleRows())
            return;
        int lastTop = -1;
        for (const Spot spot : sheet_.differences) {
            const int top = map.top() + static_cast<int>((map.height() - 3.0) * spot.row / sheet_.rowCount());
            if (std::exchange(lastTop, top) != top)
                painter_.fillRect(map.left() + 2, top, map.width() - 2, 3, colorOf(sheet_[spot], spot.side));
        }
    }

    QPainter& painter_;
    const Sheet& sheet_;
    const SheetGeometry& geometry_;
    const SheetState& state_;
    QFont textFont_;
    QFont codeFont_ = codeFont();
    int endRow_;
};

} // namespace

SheetGeometry::SheetGeometry(const Sheet& sheet, QSize size, int topRow)
    : size_(size), rowCount_(sheet.rowCount()), topRow_(topRow) {
    const QFontMetrics metrics(codeFont());
    const std::uint32_t lastLine = std::max(sheet.excerpts.trained.lastLine, sheet.excerpts.today.lastLine);
    rowHeight_ = metrics.height() + 5;
    headingHeight_ = metrics.height() + 12;
    letterWidth_ = qCeil(QFontMetricsF(codeFont()).horizontalAdvance('0'));
    countWidth_ = sheet.highestCount == 0
                      ? 0
                      : metrics.horizontalAdvance(toQt(markIfEstimated("99.9M", true))) + padding;
    numberWidth_ = metrics.horizontalAdvance(QString::number(std::max(lastLine, 999U))) + 2 * padding;
}

QRect SheetGeometry::column(Side side) const {
    const int width = (size_.width() - channelWidth - mapWidth) / 2;
    return {side == Side::Trained ? 0 : width + channelWidth, headingHeight_, width,
            size_.height() - headingHeight_};
}

QRect SheetGeometry::channel() const {
    return {column(Side::Trained).width(), headingHeight_, channelWidth, size_.height() - headingHeight_};
}

QRect SheetGeometry::map() const {
    return {size_.width() - mapWidth, headingHeight_, mapWidth, size_.height() - headingHeight_};
}

QRect SheetGeometry::cell(Spot spot) const {
    const QRect whole = column(spot.side);
    return {whole.left(), whole.top() + (spot.row - topRow_) * rowHeight_, whole.width(), rowHeight_};
}

QPointF SheetGeometry::port(Spot spot) const {
    const QRectF area = cell(spot);
    return {spot.side == Side::Trained ? area.right() + 4 : area.left() - 4,
            std::floor(area.center().y()) + 0.5};
}

std::optional<Spot> SheetGeometry::spotAt(QPoint point) const {
    const int row = topRow_ + (point.y() - headingHeight_) / rowHeight_;
    if (point.y() < headingHeight_ || row >= rowCount_)
        return std::nullopt;
    return Spot{point.x() < channel().center().x() ? Side::Trained : Side::Today, row};
}

void paintSheet(QPainter& painter, const Sheet& sheet, const SheetGeometry& geometry,
                const SheetState& state) {
    SheetPainter(painter, sheet, geometry, state).paint();
}

} // namespace pgolens
