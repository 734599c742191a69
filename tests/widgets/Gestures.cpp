#include "tests/widgets/Gestures.h"

#include "tests/widgets/TestWindow.h"

#include <QTest>
#include <QtWidgets>

namespace pgolens::test {

void press(QWidget* widget, Qt::Key key) {
    widget->window()->activateWindow();
    if (!QTest::qWaitForWindowActive(widget->window()))
        qFatal("the window does not become active");
    widget->setFocus();
    QTest::keyClick(widget, key);
    waitUntilIdle();
}

void click(QWidget* widget, const QRectF& area) {
    QTest::mouseClick(widget, Qt::LeftButton, {}, area.center().toPoint());
    waitUntilIdle();
}

void doubleClick(QWidget* widget, const QRectF& area) {
    QTest::mouseDClick(widget, Qt::LeftButton, {}, area.center().toPoint());
    waitUntilIdle();
}

QString toolTipAt(QWidget* widget, const QRectF& area) {
    const QPoint point = area.center().toPoint();
    QHelpEvent event(QEvent::ToolTip, point, widget->mapToGlobal(point));
    QCoreApplication::sendEvent(widget, &event);
    const QString text = QTextDocumentFragment::fromHtml(QToolTip::text()).toPlainText();
    QToolTip::hideText();
    return text;
}

} // namespace pgolens::test
