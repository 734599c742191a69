#pragma once

#include <QRectF>
#include <QString>

class QWidget;

namespace pgolens::test {

// Each returns once the window is idle.

/// Gives the widget the focus first.
void press(QWidget* widget, Qt::Key key);
/// In the middle of `area`, or of the widget.
void click(QWidget* widget, const QRectF& area = {});
void doubleClick(QWidget* widget, const QRectF& area);

/// The plain text of the tooltip in the middle of `area`.
QString toolTipAt(QWidget* widget, const QRectF& area);

} // namespace pgolens::test
