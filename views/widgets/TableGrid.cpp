#include "views/widgets/TableGrid.h"

#include "views/shell/Theme.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>
#include <QStyledItemDelegate>

namespace pgolens {
namespace {

constexpr int padding = 8;

int glyphWidth(const QFontMetrics& metrics) {
    return metrics.height() + 3;
}

class CellDelegate : public QStyledItemDelegate {
public:
    explicit CellDelegate(TableModel* model) : QStyledItemDelegate(model), model_(model) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        const Theme& colors = theme();
        const Column& column = (*model_->arrangement()->columns)[index.column()];
        const std::size_t row = model_->rowAt(index.row());
        painter->save();
        if (option.state & QStyle::State_Selected) {
            painter->fillRect(option.rect, colors.selection);
            if (index.column() == 0 && option.widget->hasFocus())
                painter->fillRect(QRect(option.rect.topLeft(), QSize(3, option.rect.height())),
                                  colors.accent);
        }
        QRect area = option.rect.adjusted(padding, 0, -padding, 0);
        if (column.bar)
            paintBar(*painter, option.rect.adjusted(3, 3, -3, -3), column.bar(row));
        painter->setFont(option.font);
        if (column.state) {
            painter->setPen(colors.state(column.state(row)));
            painter->drawText(area, Qt::AlignVCenter, stateGlyph(column.state(row)));
            area.setLeft(area.left() + glyphWidth(option.fontMetrics));
        }
        // A name's end tells it from its neighbours as often as its start does.
        const QString text =
            option.fontMetrics.elidedText(shortened(model_->arrangement()->text(row, column)),
                                          column.symbol ? Qt::ElideMiddle : Qt::ElideRight, area.width());
        painter->setPen(column.number && column.number(row) == 0 ? colors.mutedText : colors.text);
        painter->drawText(
            area, Qt::AlignVCenter | Qt::TextSingleLine | (column.number ? Qt::AlignRight : Qt::AlignLeft),
            text);
        painter->restore();
    }

    /// Shaping a name of many thousand characters would cost more than the rest of the table.
    static QString shortened(const QString& text) {
        constexpr qsizetype half = 160;
        return text.size() <= 2 * half ? text : text.left(half) + u'…' + text.right(half);
    }

private:
    static void paintBar(QPainter& painter, QRectF area, double share) {
        if (!(share > 0))
            return;
        area.setWidth(std::max(1.5, area.width() * std::min(share, 1.0)));
        QColor color = theme().mutedText;
        color.setAlphaF(theme().isDark ? 0.3F : 0.2F);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(Qt::NoPen);
        painter.setBrush(color);
        painter.drawRoundedRect(area, 2, 2);
    }

    TableModel* model_;
};

/// Draws the sort order as part of the title, where the style's arrow would cover a right-aligned one.
class Header : public QHeaderView {
public:
    Header() : QHeaderView(Qt::Horizontal) {}

protected:
    void paintSection(QPainter* painter, const QRect& area, int section) const override {
        const bool isSorted = section == sortIndicatorSection();
        const auto alignment =
            model()->headerData(section, Qt::Horizontal, Qt::TextAlignmentRole).value<Qt::Alignment>();
        QString title = model()->headerData(section, Qt::Horizontal).toString();
        if (isSorted) {
            const QChar arrow = sortIndicatorOrder() == Qt::AscendingOrder ? u'▴' : u'▾';
            title = alignment & Qt::AlignRight ? arrow + (' ' + title) : title + ' ' + arrow;
        }
        const QRect inner = area.adjusted(padding, 0, -padding, 0);
        painter->fillRect(area, theme().surface);
        painter->fillRect(QRect(area.bottomLeft(), area.bottomRight()), theme().border);
        painter->setPen(isSorted ? theme().text : theme().mutedText);
        painter->drawText(inner, static_cast<int>(alignment),
                          fontMetrics().elidedText(title, Qt::ElideRight, inner.width()));
    }
};

} // namespace

TableGrid::TableGrid(TableModel* model) : model_(model) {
    setHorizontalHeader(new Header);
    setModel(model);
    setItemDelegate(new CellDelegate(model));
    setSelectionBehavior(SelectRows);
    setShowGrid(false);
    setTabKeyNavigation(false);
    setHorizontalScrollMode(ScrollPerPixel);
    verticalHeader()->hide();
    verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 9);
    QHeaderView* header = horizontalHeader();
    header->setSectionsClickable(true);
    header->setSortIndicator(-1, Qt::AscendingOrder);
    setSortingEnabled(true);

    connect(model, &TableModel::modelReset, this, &TableGrid::measureColumns);
    connect(header, &QHeaderView::sectionResized, this, [this](int section, int /*old*/, int width) {
        if (!isFitting_ && section < std::ssize(draggedWidths_) && horizontalHeader()->underMouse())
            draggedWidths_[section] = width;
    });
}

void TableGrid::setPlaceholder(const QString& text) {
    placeholder_ = text;
    viewport()->update();
}

void TableGrid::measureColumns() {
    constexpr std::size_t sampledRows = 40;
    const Arrangement& table = *model_->arrangement();
    const QFontMetrics metrics = fontMetrics();
    const int widest = 36 * metrics.averageCharWidth();
    QStringList titles;
    for (const Column& column : table.shownColumns())
        titles << column.title;
    if (std::exchange(titles_, titles) != titles) {
        draggedWidths_.assign(titles.size(), 0);
        naturalWidths_.assign(titles.size(), 0);
    }
    // Columns only grow, so that they hold still while the user sorts and filters.
    const std::size_t step = std::max<std::size_t>(1, table.rows.size() / sampledRows);
    for (const auto& [index, column] : llvm::enumerate(table.shownColumns())) {
        int width = column.bar && !column.state ? 7 * metrics.averageCharWidth() : 0;
        for (std::size_t position = 0; column.stretch == 0 && position < table.rows.size();
             position += position < sampledRows ? 1 : step)
            width =
                std::max(width, metrics.horizontalAdvance(table.text(table.rows[position], column).left(60)));
        width = std::min(width, widest) + (column.state ? glyphWidth(metrics) : 0);
        width = std::max(width, metrics.horizontalAdvance(column.title + u" ▾"_qs));
        naturalWidths_[index] = std::max(naturalWidths_[index], width + 2 * padding + 2);
    }
    horizontalHeader()->setVisible(table.rowCount != 0);
    fitColumns();
}

void TableGrid::fitColumns() {
    const llvm::ArrayRef<Column> columns = model_->arrangement()->shownColumns();
    if (columns.size() != naturalWidths_.size())
        return;
    const QScopedValueRollback fitting(isFitting_, true);
    const int narrowest = 14 * fontMetrics().averageCharWidth();
    std::vector<int> widths;
    int spare = viewport()->width();
    int shares = 0;
    const auto shareOf = [&](std::size_t index) {
        return draggedWidths_[index] ? 0 : columns[index].stretch;
    };
    for (std::size_t index = 0; index < columns.size(); ++index) {
        const int least = std::max(naturalWidths_[index], shareOf(index) ? narrowest : 0);
        widths.push_back(draggedWidths_[index] ? draggedWidths_[index] : least);
        spare -= widths.back();
        shares += shareOf(index);
    }
    for (std::size_t index = 0; index < columns.size(); ++index) {
        const bool takesRest = shares == 0 && index + 1 == columns.size();
        const int extra = spare <= 0 ? 0 : takesRest ? spare : shares ? spare * shareOf(index) / shares : 0;
        spare -= extra;
        shares -= shareOf(index);
        setColumnWidth(static_cast<int>(index), widths[index] + extra);
    }
}

void TableGrid::paintEvent(QPaintEvent* event) {
    QTableView::paintEvent(event);
    QPainter painter(viewport());
    if (hasFocus() && !selectionModel()->hasSelection())
        painter.fillRect(0, 0, 3, verticalHeader()->defaultSectionSize(), theme().accent);
    if (model_->rowCount() != 0)
        return;
    painter.setPen(theme().mutedText);
    painter.drawText(viewport()->rect().adjusted(24, 0, -24, 0), Qt::AlignCenter | Qt::TextWordWrap,
                     placeholder_);
}

void TableGrid::resizeEvent(QResizeEvent* event) {
    QTableView::resizeEvent(event);
    fitColumns();
}

void TableGrid::focusInEvent(QFocusEvent* /*event*/) {
    // Qt would make the first row current, and so change the selection of every view.
    viewport()->update();
}

void TableGrid::focusOutEvent(QFocusEvent* /*event*/) {
    viewport()->update();
}

void TableGrid::keyPressEvent(QKeyEvent* event) {
    // Rows are the unit here, so Home and End move between rows.
    if (event->key() == Qt::Key_Home || event->key() == Qt::Key_End) {
        QKeyEvent byRow(event->type(), event->key(), event->modifiers() | Qt::ControlModifier);
        const int position = event->key() == Qt::Key_Home ? 0 : model_->rowCount() - 1;
        if (event->modifiers() & Qt::ShiftModifier)
            QTableView::keyPressEvent(&byRow);
        else
            setCurrentIndex(model_->index(position, 0));
        return;
    }
    QTableView::keyPressEvent(event);
}

} // namespace pgolens
