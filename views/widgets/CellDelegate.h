#pragma once

#include "views/models/TableModel.h"

#include <QStyledItemDelegate>

namespace pgolens {

/// Paints the cells of a `TableModel`: a bar, a state's glyph, and the text.
class CellDelegate : public QStyledItemDelegate {
public:
    /// To the left and to the right of a cell's content.
    static constexpr int padding = 8;
    static int glyphWidth(const QFontMetrics& metrics) { return metrics.height() + 3; }

    explicit CellDelegate(TableModel* model) : QStyledItemDelegate(model), model_(model) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;

private:
    TableModel* model_;
};

} // namespace pgolens
