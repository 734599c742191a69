#include "app/gui/frame/FocusRing.h"

#include "views/theme/Theme.h"

#include <QtWidgets>

namespace pgolens {
namespace {

constexpr int ringWidth = 2;

template <typename... Types>
bool isAnyOf(const QObject* object) {
    return (qobject_cast<const Types*>(object) || ...);
}

/// It lies on top of the control, and covers only its edge.
class Ring : public QWidget {
public:
    explicit Ring(QWidget& control) : QWidget(&control) {
        setObjectName("Focus ring");
        setAttribute(Qt::WA_TransparentForMouseEvents);
        follow();
        show();
    }

    void follow() {
        setGeometry(parentWidget()->rect());
        setMask(QRegion(rect()) - rect().adjusted(ringWidth, ringWidth, -ringWidth, -ringWidth));
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override { QPainter(this).fillRect(rect(), theme().accent); }
};

class RingKeeper : public QObject {
public:
    explicit RingKeeper(QWidget& window) : QObject(&window) { qApp->installEventFilter(this); }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override {
        if (ring_ && watched == ring_->parent() && event->type() == QEvent::Resize)
            ring_->follow();
        if (ring_ && watched == ring_->parent() && event->type() == QEvent::FocusOut)
            delete ring_;
        if (event->type() != QEvent::FocusIn || !watched->isWidgetType() || ring_)
            return false;
        const Qt::FocusReason reason = static_cast<QFocusEvent*>(event)->reason();
        if ((reason == Qt::TabFocusReason || reason == Qt::BacktabFocusReason) && isInWindow(watched) &&
            !isAnyOf<QDialog, QLineEdit, QComboBox, QAbstractSpinBox, QPushButton, QToolButton, QTabBar>(
                watched))
            ring_ = new Ring(*static_cast<QWidget*>(watched));
        return false;
    }

private:
    bool isInWindow(const QObject* object) const {
        while (object != nullptr && object != parent())
            object = object->parent();
        return object != nullptr;
    }

    QPointer<Ring> ring_;
};

} // namespace

void showFocusRings(QWidget& window) {
    new RingKeeper(window);
}

} // namespace pgolens
