#include "views/widgets/TableGrid.h"

#include "views/theme/Theme.h"
#include "views/widgets/CellDelegate.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>
#include <QScopedValueRollback>

namespace pgolens {
namespace {

constexpr int padding = CellDelegate::padding;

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
        width = std::min(width, widest) + (column.state ? CellDelegate::glyphWidth(metrics) : 0);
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
    const int letter = fontMetrics().averageCharWidth();
    std::vector<int> widths;
    int spare = viewport()->width();
    for (const auto& [column, natural, dragged] : llvm::zip(columns, naturalWidths_, draggedWidths_)) {
        const int least = column.stretch != 0 ? std::max(natural, 14 * letter)
                          : column.number     ? natural
                                              : std::min(natural, 19 * letter);
        spare -= widths.emplace_back(dragged != 0 ? dragged : least);
    }
    // Widens each column in proportion to what it `wants`, as far as the spare width goes.
    const auto widen = [&](const auto& wants) {
        const auto wish = [&](std::size_t index) {
            return draggedWidths_[index] != 0 ? 0 : std::max(0, wants(index));
        };
        int wished = 0;
        for (std::size_t index = 0; index < widths.size(); ++index)
            wished += wish(index);
        for (std::size_t index = 0; index < widths.size() && spare > 0 && wished > 0; ++index) {
            const int wanted = wish(index);
            const auto extra = static_cast<int>(qint64(std::min(spare, wished)) * wanted / wished);
            widths[index] += extra;
            spare -= extra;
            wished -= wanted;
        }
    };
    // Names become readable first, then labels whole.
    widen([&](std::size_t index) { return columns[index].stretch != 0 ? 42 * letter - widths[index] : 0; });
    widen([&](std::size_t index) { return naturalWidths_[index] - widths[index]; });
    widen([&, all = spare](std::size_t index) { return columns[index].stretch * all; });
    if (spare > 0 && !widths.empty())
        widths.back() += spare;
    for (const auto& [index, width] : llvm::enumerate(widths))
        setColumnWidth(static_cast<int>(index), width);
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
