#include "views/widgets/CellDelegate.h"

#include "views/theme/Theme.h"
#include "views/widgets/NamePainter.h"

#include <QPainter>

namespace pgolens {
namespace {

/// That of the state whose glyph starts the row.
QColor barColor(const Arrangement& table, std::size_t row) {
    const Column& first = table.columns->front();
    const State state = first.state ? first.state(row) : State::Unknown;
    return theme().state(state == State::Unknown ? State::Matched : state);
}

void paintBar(QPainter& painter, QRectF cell, double share, QColor color, bool isWide) {
    // A wide column has room for the bar beside the text.
    QRectF bar = isWide ? cell.adjusted(CellDelegate::padding, 6,
                                        -painter.fontMetrics().horizontalAdvance("100.0%") - 20, -6)
                        : cell.adjusted(3, 3, -3, -3);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    if (isWide) {
        color.setAlphaF(0.12F);
        painter.setBrush(color);
        painter.drawRoundedRect(bar, 2, 2);
    }
    bar.setWidth(bar.width() * std::min(share, 1.0));
    if (!(bar.width() >= 1))
        return;
    color.setAlphaF(isWide ? 0.85F : theme().isDark ? 0.3F : 0.22F);
    painter.setBrush(color);
    painter.drawRoundedRect(bar, 2, 2);
}

} // namespace

void CellDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                         const QModelIndex& index) const {
    constexpr qsizetype mostShaped = 400;
    const Theme& colors = theme();
    const Arrangement& table = *model_->arrangement();
    const Column& column = (*table.columns)[index.column()];
    const std::size_t row = model_->rowAt(index.row());
    painter->save();
    painter->setFont(option.font);
    if (option.state & QStyle::State_Selected) {
        painter->fillRect(option.rect, colors.selection);
        if (index.column() == 0 && option.widget->hasFocus())
            painter->fillRect(QRect(option.rect.topLeft(), QSize(3, option.rect.height())), colors.accent);
    }
    if (column.bar)
        paintBar(*painter, option.rect, column.bar(row), barColor(table, row),
                 column.number && option.rect.width() > 11 * option.fontMetrics.height());
    QRect area = option.rect.adjusted(padding, 0, -padding, 0);
    if (column.state) {
        painter->setPen(colors.state(column.state(row)));
        painter->drawText(area, Qt::AlignVCenter, stateGlyph(column.state(row)));
        area.setLeft(area.left() + glyphWidth(option.fontMetrics));
    }
    const QString text = table.text(row, column);
    if (column.symbol || column.holdsNames) {
        paintName(*painter, area, text);
    } else {
        // Prose stretches. What does not is a label such as a position, whose end counts too.
        painter->setPen(column.number && column.number(row) == 0 ? colors.mutedText : colors.text);
        painter->drawText(
            area, Qt::AlignVCenter | Qt::TextSingleLine | (column.number ? Qt::AlignRight : Qt::AlignLeft),
            column.stretch != 0
                ? option.fontMetrics.elidedText(text.left(mostShaped), Qt::ElideRight, area.width())
                : shortenLabel(option.fontMetrics, text.left(mostShaped), area.width()));
    }
    painter->restore();
}

} // namespace pgolens
