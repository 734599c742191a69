#include "views/merge/MergeInputsTable.h"

#include "views/text/Text.h"

#include <llvm/ADT/StringExtras.h>

#include <QHeaderView>

namespace pgolens {
namespace {

enum Field : std::uint8_t { Weight, Path, Baseline };

QTableWidgetItem* pathItem(const QStringList& paths) {
    auto* item = new QTableWidgetItem(paths.join(", "));
    item->setData(Qt::UserRole, paths);
    item->setToolTip(toolTip({}, {paths.join('\n')}));
    item->setFlags(Qt::ItemIsEnabled | Qt::ItemIsSelectable);
    return item;
}

} // namespace

MergeInputsTable::MergeInputsTable() : QTableWidget(0, 3) {
    setObjectName("Profiles to merge");
    setAccessibleName(tr("Profiles to merge"));
    setHorizontalHeaderLabels({tr("Weight"), tr("Profile, or folder of them"), tr("Trained on")});
    setSelectionBehavior(SelectRows);
    setEditTriggers(DoubleClicked | SelectedClicked | EditKeyPressed | AnyKeyPressed);
    setTabKeyNavigation(false);
    setShowGrid(false);
    setWordWrap(false);
    setTextElideMode(Qt::ElideLeft);
    verticalHeader()->hide();
    horizontalHeader()->setDefaultAlignment(Qt::AlignLeft);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    horizontalHeader()->setSectionResizeMode(Weight, QHeaderView::ResizeToContents);
    showBaselines(false);
}

void MergeInputsTable::add(const QString& path, const QStringList& baselines) {
    const int row = rowCount();
    insertRow(row);
    setItem(row, Weight, new QTableWidgetItem("1"));
    setItem(row, Path, pathItem({path}));
    setBaseline(row, baselines);
    setCurrentCell(row, Weight);
}

void MergeInputsTable::removeSelected() {
    for (int row = rowCount() - 1; row >= 0; --row)
        if (selectionModel()->isRowSelected(row))
            removeRow(row);
}

void MergeInputsTable::setBaseline(int row, const QStringList& paths) {
    setItem(row, Baseline, pathItem(paths));
    if (paths.isEmpty())
        item(row, Baseline)->setText(tr("not given"));
}

void MergeInputsTable::setBaselineOfSelected(const QStringList& paths) {
    for (const QModelIndex& index : selectionModel()->selectedRows())
        if (!paths.isEmpty())
            setBaseline(index.row(), paths);
}

void MergeInputsTable::showBaselines(bool shown) {
    setColumnHidden(Baseline, !shown);
}

Expected<std::vector<MergeInput>> MergeInputsTable::inputs() const {
    std::vector<MergeInput> result;
    for (int row = 0; row < rowCount(); ++row) {
        MergeInput& input = result.emplace_back(MergeInput{item(row, Path)->text().toStdString()});
        if (!llvm::to_integer(item(row, Weight)->text().trimmed().toStdString(), input.weight, 10) ||
            input.weight == 0)
            return fileProblem(input.path, "its weight must be a whole number from 1 to 2^64 - 1");
        if (!isColumnHidden(Baseline))
            input.baselines = toStd(item(row, Baseline)->data(Qt::UserRole).toStringList());
    }
    return result;
}

} // namespace pgolens
