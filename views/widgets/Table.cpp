#include "views/widgets/Table.h"

#include "core/support/Files.h"
#include "core/support/Format.h"
#include "views/sources/Sources.h"
#include "views/text/Text.h"
#include "views/widgets/TableGrid.h"
#include "views/widgets/Widgets.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QMenu>
#include <QScopedValueRollback>
#include <QToolButton>

namespace pgolens {

Table::Table(Explorer& explorer, const QString& title, QWidget* parent)
    : QWidget(parent), explorer_(explorer), model_(new TableModel(this)), grid_(new TableGrid(model_)),
      heading_(new QHBoxLayout), title_(plainLabel(title, TextStyle::Heading)),
      count_(plainLabel({}, TextStyle::Muted)), remark_(elidedLabel()), filterBox_(new QLineEdit),
      emptyText_(tr("There are none.")) {
    setObjectName(title);
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    setFocusProxy(grid_);
    grid_->setAccessibleName(title);
    filterBox_->setAccessibleName(tr("Filter: %1").arg(title));
    filterBox_->setPlaceholderText(tr("Filter"));
    filterBox_->setToolTip(
        pgolens::toolTip(tr("Filter (Ctrl+F)"), {tr("A regular expression. Case is ignored.")}));
    filterBox_->setClearButtonEnabled(true);
    filterBox_->setMaximumWidth(26 * fontMetrics().averageCharWidth());
    filterBox_->installEventFilter(this);

    heading_->setContentsMargins(8, 6, 4, 2);
    heading_->setSpacing(8);
    heading_->addWidget(title_);
    heading_->addWidget(count_);
    heading_->addWidget(remark_, 1);
    heading_->addWidget(filterBox_, 4);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(heading_);
    layout->addWidget(grid_);
    addActions();

    model_->setFoldsNames(explorer.foldsNames());
    connect(&explorer, &Explorer::changed, this, [this] { model_->setFoldsNames(explorer_.foldsNames()); });
    connect(filterBox_, &QLineEdit::textChanged, model_, &TableModel::setFilter);
    connect(model_, &TableModel::modelReset, this, &Table::showArrangement);
    connect(grid_->selectionModel(), &QItemSelectionModel::currentRowChanged, this, &Table::choose);
    // A view may show a row of its own accord, which the user has then yet to choose.
    connect(grid_, &QTableView::pressed, this, &Table::choose);
    connect(grid_, &QTableView::activated, this, [this](const QModelIndex& index) {
        if (model_->isOutdated())
            return;
        const std::size_t row = model_->rowAt(index.row());
        choose(index);
        Q_EMIT rowActivated(row);
    });
    showArrangement();
}

void Table::addActions() {
    const auto add = [this](const QString& text, const QKeySequence& keys, const auto& slot) {
        auto* action = new QAction(text, this);
        action->setShortcut(keys);
        connect(action, &QAction::triggered, this, slot);
        addRowAction(action);
    };
    add(tr("&Copy"), QKeySequence::Copy, &Table::copy);
    add(tr("&Filter"), QKeySequence::Find, [this] {
        filterBox_->setFocus();
        filterBox_->selectAll();
    });
    add(tr("Export as CS&V…"), QKeySequence("Ctrl+Shift+C"), &Table::exportCsv);
    const QHeaderView* header = grid_->horizontalHeader();
    add(tr("Sort by the &Next Column"), QKeySequence("Ctrl+Shift+Down"), [this, header] {
        const int next = (header->sortIndicatorSection() + 1) % std::max(1, header->count());
        sortBy(next,
               model_->headerData(next, Qt::Horizontal, Qt::InitialSortOrderRole).value<Qt::SortOrder>());
    });
    add(tr("&Reverse the Order"), QKeySequence("Ctrl+Shift+Up"), [this, header] {
        sortBy(header->sortIndicatorSection(),
               header->sortIndicatorOrder() == Qt::AscendingOrder ? Qt::DescendingOrder : Qt::AscendingOrder);
    });
    grid_->setContextMenuPolicy(Qt::ActionsContextMenu);

    auto* more = new QToolButton;
    more->setText(u"⋮"_qs);
    more->setAccessibleName(tr("Actions: %1").arg(objectName()));
    more->setToolTip(tr("Copy and export"));
    more->setFocusPolicy(Qt::NoFocus);
    connect(more, &QToolButton::clicked, this,
            [this, more] { QMenu::exec(grid_->actions(), more->mapToGlobal(more->rect().bottomLeft())); });
    heading_->addWidget(more);
}

void Table::setRows(std::size_t count, std::vector<Column> columns) {
    if (currentRow_ >= count)
        currentRow_.reset();
    model_->setRows(count, std::move(columns));
}

void Table::sortBy(int column, Qt::SortOrder order) {
    grid_->sortByColumn(column, order);
}

void Table::setCurrentRow(std::optional<std::size_t> row) {
    if (std::exchange(currentRow_, row) != row && !model_->isOutdated())
        showCurrentRow();
}

void Table::setTitle(const QString& title) {
    title_->setText(title);
}

void Table::setRemark(const QString& text) {
    remark_->setText(text);
    remark_->setToolTip(pgolens::toolTip({}, {text}));
}

void Table::fitHeightTo(std::size_t rows) {
    grid_->setFixedHeight(grid_->horizontalHeader()->sizeHint().height() +
                          static_cast<int>(std::max<std::size_t>(rows, 1)) *
                              grid_->verticalHeader()->defaultSectionSize());
}

void Table::setEmptyText(const QString& text) {
    emptyText_ = text;
    if (model_->arrangement()->rowCount == 0)
        grid_->setPlaceholder(text);
}

void Table::addTool(QWidget* tool) {
    heading_->insertWidget(heading_->indexOf(filterBox_), tool);
}

void Table::addRowAction(QAction* action) {
    action->setShortcutContext(Qt::WidgetShortcut);
    grid_->addAction(action);
}

void Table::offerEditor() {
    auto* action = new QAction(tr("Open in &Editor"), this);
    connect(action, &QAction::triggered, this, [this] { openInEditor(explorer_, explorer_.selection()); });
    addRowAction(action);
}

QTableView* Table::grid() const {
    return grid_;
}

bool Table::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() != QEvent::KeyPress)
        return QWidget::eventFilter(watched, event);
    const int key = static_cast<QKeyEvent*>(event)->key();
    if (key != Qt::Key_Escape && key != Qt::Key_Down && key != Qt::Key_Return && key != Qt::Key_Enter)
        return false;
    grid_->setFocus();
    if (key == Qt::Key_Escape) {
        filterBox_->clear();
    } else if (!grid_->selectionModel()->hasSelection()) {
        grid_->setCurrentIndex(model_->index(0, 0));
    }
    return true;
}

void Table::choose(const QModelIndex& index) {
    if (isMovingItself_ || !index.isValid() || model_->isOutdated())
        return;
    currentRow_ = model_->rowAt(index.row());
    Q_EMIT rowChosen(*currentRow_);
}

void Table::showArrangement() {
    const Arrangement& table = *model_->arrangement();
    const QString all = toQt(formatCount(table.rowCount));
    count_->setText(table.rowCount == 0 ? QString()
                    : table.rows.size() == table.rowCount
                        ? all
                        : tr("%1 of %2").arg(toQt(formatCount(table.rows.size())), all));
    grid_->setPlaceholder(table.rowCount == 0 ? emptyText_ : tr("Nothing matches the filter."));
    showCurrentRow();
}

void Table::showCurrentRow() {
    const QScopedValueRollback moving(isMovingItself_, true);
    const int position = currentRow_ ? model_->positionOf(*currentRow_) : -1;
    if (position < 0)
        return grid_->selectionModel()->clear();
    const QModelIndex index = model_->index(position, 0);
    grid_->selectionModel()->setCurrentIndex(index,
                                             QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
    grid_->scrollTo(index);
}

void Table::copy() {
    std::vector<std::uint32_t> positions;
    for (const QItemSelectionRange& range : grid_->selectionModel()->selection())
        for (int position = range.top(); position <= range.bottom(); ++position)
            positions.push_back(position);
    copier_.run(
        [table = model_->arrangement(), positions = std::move(positions)](Job&) mutable {
            llvm::sort(positions);
            return table->tabSeparated(positions);
        },
        [](const QString& text) { QApplication::clipboard()->setText(text); });
}

void Table::exportCsv() {
    const QString name = objectName().toLower().replace(' ', '-') + ".csv";
    const QString path = askSavePath(this, tr("Export as CSV"), name, tr("CSV (*.csv)"));
    exportInBackground(explorer_, path, [table = model_->arrangement(), path](Job&) {
        std::vector<std::uint32_t> positions(table->rows.size());
        std::iota(positions.begin(), positions.end(), 0);
        return writeFile(path.toStdString(), table->csv(positions));
    });
}

} // namespace pgolens
