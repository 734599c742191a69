#include "views/models/TableModel.h"

#include "core/support/Format.h"
#include "views/text/Text.h"

#include <llvm/ADT/StringExtras.h>

namespace pgolens {
namespace {

/// Up to here arranging takes less than a frame, and doing it at once spares a flicker.
constexpr std::size_t mostRowsAtOnce = 300;

QString exactText(std::size_t row, const Column& column) {
    if (column.exact)
        return column.exact(row);
    if (!column.symbol)
        return column.text(row);
    const Symbol symbol = column.symbol(row);
    return displayName(symbol.name, symbol.guid, false);
}

bool passes(const Arrangement& table, std::size_t row, const QRegularExpression& filter) {
    return llvm::any_of(table.shownColumns(), [&](const Column& column) {
        if (column.state && filter.pattern() == toQt(stateName(column.state(row))))
            return true;
        if (column.term) {
            const QString term = column.term(row);
            return !term.isEmpty() && filter.match(term).capturedStart() == 0;
        }
        if (column.number)
            return false;
        // A mangled name that is pasted from a compiler's warning finds its function too.
        return filter.match(table.text(row, column)).hasMatch() ||
               (column.symbol && filter.pattern().contains("_Z") &&
                filter.match(toQt(column.symbol(row).name)).hasMatch());
    });
}

template <typename Key, typename Less>
void sortRows(Arrangement& table, Qt::SortOrder order, const Job& job, Key keyOf, Less less) {
    std::vector<decltype(keyOf(0))> keys(table.rowCount);
    for (const std::uint32_t row : table.rows) {
        if (job.isCancelled())
            return;
        keys[row] = keyOf(row);
    }
    std::stable_sort(table.rows.begin(), table.rows.end(), [&](std::uint32_t left, std::uint32_t right) {
        return order == Qt::AscendingOrder ? less(keys[left], keys[right]) : less(keys[right], keys[left]);
    });
}

/// Ignores case, and puts "a.c:9" before "a.c:10".
QString sortKey(const QString& text) {
    constexpr qsizetype digits = 10;
    QString key;
    for (qsizetype start = 0, end = 0; start < text.size(); start = end) {
        const bool isNumber = text[start].isDigit();
        while (end < text.size() && text[end].isDigit() == isNumber)
            ++end;
        const QString part = text.sliced(start, end - start);
        key += isNumber ? part.rightJustified(digits, '0') : part.toCaseFolded();
    }
    return key;
}

Arrangement arranged(Arrangement table, const QString& pattern, int sortColumn, Qt::SortOrder order,
                     const Job& job) {
    const QRegularExpression filter = filterExpression(pattern);
    for (std::uint32_t row = 0; row < table.rowCount && !job.isCancelled(); ++row)
        if (pattern.isEmpty() || passes(table, row, filter))
            table.rows.push_back(row);
    if (sortColumn < 0 || sortColumn >= std::ssize(*table.columns))
        return table;
    const Column& column = (*table.columns)[sortColumn];
    for (const Column& other : *table.columns)
        if (other.breaksTies && &other != &column)
            sortRows(table, Qt::DescendingOrder, job, other.number, std::less());
    if (column.number)
        sortRows(table, order, job, column.number, std::less());
    else
        sortRows(
            table, order, job, [&](std::size_t row) { return sortKey(table.text(row, column)); },
            std::less());
    return table;
}

QVariant alignmentOf(const Column& column) {
    return QVariant::fromValue(Qt::AlignVCenter | (column.number ? Qt::AlignRight : Qt::AlignLeft));
}

} // namespace

llvm::ArrayRef<Column> Arrangement::shownColumns() const {
    return llvm::ArrayRef(*columns).take_until([](const Column& column) { return column.isHidden; });
}

QString Arrangement::text(std::size_t row, const Column& column) const {
    if (!column.symbol)
        return column.text(row);
    const Symbol symbol = column.symbol(row);
    const QString name = displayName(symbol.name, symbol.guid, foldsNames);
    const MainAsker asker = column.asker ? column.asker(row) : MainAsker();
    if (asker.function.guid == 0)
        return name;
    return askedVia(displayName(asker.function.name, asker.function.guid, foldsNames) +
                        (asker.hasOthers ? u", …"_qs : QString()),
                    symbol);
}

std::string Arrangement::csv(llvm::ArrayRef<std::uint32_t> positions) const {
    std::string out;
    const auto addLine = [&](const auto& field) {
        out += llvm::join(llvm::map_range(*columns, field), ",") + '\n';
    };
    addLine([](const Column& column) { return csvField(column.title.toStdString()); });
    for (const std::uint32_t position : positions)
        addLine([&](const Column& column) {
            const QString text = exactText(rows[position], column);
            bool isNumber = false;
            text.toDouble(&isNumber);
            // A negative number is no formula.
            return column.number && isNumber ? text.toStdString() : csvField(text.toStdString());
        });
    return out;
}

QString Arrangement::tabSeparated(llvm::ArrayRef<std::uint32_t> positions) const {
    QStringList lines;
    for (const std::uint32_t position : positions) {
        QStringList fields;
        for (const Column& column : *columns)
            fields << exactText(rows[position], column).simplified();
        lines << fields.join('\t');
    }
    return lines.join('\n');
}

void TableModel::setRows(std::size_t count, std::vector<Column> columns) {
    wanted_.rowCount = count;
    wanted_.columns = shareLarge(std::move(columns));
    arrange();
}

void TableModel::setFilter(const QString& pattern) {
    if (std::exchange(filter_, pattern) != pattern)
        arrange();
}

void TableModel::setFoldsNames(bool fold) {
    if (std::exchange(wanted_.foldsNames, fold) != fold)
        arrange();
}

void TableModel::sort(int column, Qt::SortOrder order) {
    sortColumn_ = column;
    sortOrder_ = order;
    arrange();
}

void TableModel::arrange() {
    const auto work = [table = wanted_, pattern = filter_, column = sortColumn_,
                       order = sortOrder_](Job& job) { return arranged(table, pattern, column, order, job); };
    const auto show = [this](Arrangement table) {
        beginResetModel();
        shown_ = std::make_shared<Arrangement>(std::move(table));
        endResetModel();
    };
    // An expression with repeats can take long on a few long names.
    if (wanted_.rowCount > mostRowsAtOnce || filter_.contains(u'*') || filter_.contains(u'+') ||
        filter_.contains(u'{'))
        return runner_.run(work, show);
    runner_.cancel();
    Job job(1);
    show(work(job));
}

int TableModel::positionOf(std::size_t row) const {
    const auto found = std::ranges::find(shown_->rows, row);
    return found == shown_->rows.end() ? -1 : static_cast<int>(found - shown_->rows.begin());
}

int TableModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(shown_->rows.size());
}

int TableModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(shown_->shownColumns().size());
}

QVariant TableModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const Column& column = (*shown_->columns)[index.column()];
    const std::size_t row = rowAt(index.row());
    switch (role) {
    case Qt::DisplayRole:
        return shown_->text(row, column);
    case Qt::AccessibleTextRole:
        return column.state ? toQt(stateName(column.state(row))) + ", " + shown_->text(row, column)
                            : shown_->text(row, column);
    case Qt::ToolTipRole:
        return column.toolTip ? column.toolTip(row)
                              : toolTip({}, {column.symbol ? exactText(row, column) : column.text(row)});
    case Qt::TextAlignmentRole:
        return alignmentOf(column);
    case BarRole:
        return column.bar ? column.bar(row) : QVariant();
    case StateRole:
        return column.state ? static_cast<int>(column.state(row)) : QVariant();
    default:
        return {};
    }
}

QVariant TableModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount())
        return {};
    const Column& column = (*shown_->columns)[section];
    switch (role) {
    case Qt::DisplayRole:
        return column.title;
    case Qt::ToolTipRole:
        return toolTip(column.title, {column.help});
    case Qt::TextAlignmentRole:
        return alignmentOf(column);
    case Qt::InitialSortOrderRole:
        return column.number ? Qt::DescendingOrder : Qt::AscendingOrder;
    default:
        return {};
    }
}

} // namespace pgolens
