#pragma once

#include "views/models/TableModel.h"

#include <QWidget>

class QHBoxLayout;
class QLabel;
class QLineEdit;
class QTableView;

namespace pgolens {

class Explorer;
class TableGrid;

/// A table with a heading, a filter box, sorting, copying and CSV export. It follows the folding of names.
class Table : public QWidget {
    Q_OBJECT
public:
    /// `title` is also its object name and its accessible name.
    Table(Explorer& explorer, const QString& title, QWidget* parent = nullptr);

    /// Sorting, filter and the current row's index stay.
    void setRows(std::size_t count, std::vector<Column> columns);
    void clear() { setRows(0, {}); }
    /// Until it is called, rows are in their own order.
    void sortBy(int column, Qt::SortOrder order = Qt::DescendingOrder);
    std::optional<std::size_t> currentRow() const { return currentRow_; }
    /// Selects it and scrolls to it, without a signal.
    void setCurrentRow(std::optional<std::size_t> row);

    /// Changes the heading alone.
    void setTitle(const QString& title);
    /// Plain text after the heading, shortened to the room that there is.
    void setRemark(const QString& text);
    /// For a table in a page that scrolls: it is then just as high as so many rows.
    void fitHeightTo(std::size_t rows);
    /// Plain text, for when there are no rows.
    void setEmptyText(const QString& text);
    /// Puts a control into the heading, before the filter box.
    void addTool(QWidget* tool);
    /// Adds to the context menu. The action's shortcut works while the table has the focus.
    void addRowAction(QAction* action);

    /// Adds "Open in Editor" to the context menu, for rows that select a place in the source.
    void offerEditor();

    TableModel* model() const { return model_; }
    QTableView* grid() const;
    QLineEdit* filterBox() const { return filterBox_; }

Q_SIGNALS:
    /// The user moved to this row, by mouse or keys.
    void rowChosen(std::size_t row);
    /// Double click or Enter.
    void rowActivated(std::size_t row);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void addActions();
    void choose(const QModelIndex& index);
    void showArrangement();
    void showCurrentRow();
    void copy();
    void exportCsv();

    Explorer& explorer_;
    TableModel* model_;
    TableGrid* grid_;
    QHBoxLayout* heading_;
    QLabel* title_;
    QLabel* count_;
    QLabel* remark_;
    QLineEdit* filterBox_;
    QString emptyText_;
    std::optional<std::size_t> currentRow_;
    bool isMovingItself_ = false;
    Runner copier_;
};

/// The index of the first of `items` that is `value`, for `setCurrentRow`.
template <typename Item, typename Value, typename Projection = std::identity>
std::optional<std::size_t> rowOf(const std::vector<Item>& items, const Value& value,
                                 Projection projection = {}) {
    const auto found = std::ranges::find(items, value, projection);
    return found == items.end() ? std::nullopt : std::optional<std::size_t>(found - items.begin());
}

} // namespace pgolens
