#pragma once

#include "views/background/Runner.h"
#include "views/explorer/Exploration.h"
#include "views/models/Column.h"

#include <QAbstractTableModel>
#include <QRegularExpression>

namespace pgolens {

/// Immutable rows in the order in which they are shown.
struct Arrangement {
    std::shared_ptr<const std::vector<Column>> columns = std::make_shared<std::vector<Column>>();
    /// Before filtering.
    std::size_t rowCount = 0;
    bool foldsNames = true;
    /// The row at each position.
    std::vector<std::uint32_t> rows;

    llvm::ArrayRef<Column> shownColumns() const;
    QString text(std::size_t row, const Column& column) const;
    /// A header line and the rows at `positions`, with exact values and full names.
    std::string csv(llvm::ArrayRef<std::uint32_t> positions) const;
    /// The same rows without a header, separated by tabs.
    QString tabSeparated(llvm::ArrayRef<std::uint32_t> positions) const;
};

/// A table whose cells come from `Column`s on demand. Large ones are sorted and filtered off the UI thread,
/// and keep showing what they had until that is done.
/// A "row" is an index into the caller's data; a "position" is a row of the Qt model.
class TableModel : public QAbstractTableModel {
    Q_OBJECT
public:
    enum Role : std::uint16_t { BarRole = Qt::UserRole, StateRole };

    using QAbstractTableModel::QAbstractTableModel;

    void setRows(std::size_t count, std::vector<Column> columns);
    /// As for `filterExpression`. A state's name also finds the rows that show only its glyph.
    void setFilter(const QString& pattern);
    void setFoldsNames(bool fold);
    /// Column -1 is the order of the rows themselves, which also breaks ties.
    void sort(int column, Qt::SortOrder order) override;

    const std::shared_ptr<const Arrangement>& arrangement() const { return shown_; }
    /// Whether the rows on show are still those from before the last `setRows`.
    bool isOutdated() const { return shown_->columns != wanted_.columns; }
    std::size_t rowAt(int position) const { return shown_->rows[position]; }
    /// -1 if the row is filtered out.
    int positionOf(std::size_t row) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    void arrange();

    Arrangement wanted_;
    std::shared_ptr<const Arrangement> shown_ = std::make_shared<Arrangement>(wanted_);
    QString filter_;
    int sortColumn_ = -1;
    Qt::SortOrder sortOrder_ = Qt::AscendingOrder;
    Runner runner_;
};

} // namespace pgolens
