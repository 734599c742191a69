#pragma once

#include "views/models/TableModel.h"

#include <QTableView>

namespace pgolens {

/// The rows and columns of a `Table`. Its columns share the width, until the user drags one.
class TableGrid : public QTableView {
public:
    explicit TableGrid(TableModel* model);

    /// Plain text, for when there are no rows.
    void setPlaceholder(const QString& text);
    /// Does nothing: it would read every row on the UI thread, and the filter box does the job.
    void keyboardSearch(const QString& /*search*/) override {}

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void focusInEvent(QFocusEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void measureColumns();
    void fitColumns();

    TableModel* model_;
    QString placeholder_;
    QStringList titles_;
    std::vector<int> naturalWidths_;
    /// 0 for a column that the user has left alone.
    std::vector<int> draggedWidths_;
    bool isFitting_ = false;
};

} // namespace pgolens
