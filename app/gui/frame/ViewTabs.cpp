#include "app/gui/frame/ViewTabs.h"

#include "views/theme/Theme.h"

#include <QPainter>
#include <QTabBar>

#include <algorithm>

namespace pgolens {
namespace {

/// On either side of a tab's title, in pixels. With more, the tabs would not fit a small screen.
constexpr int padding = 9;

/// Each tab's data is the caption of its group.
class CaptionedBar : public QTabBar {
public:
    CaptionedBar() {
        setStyleSheet(u"QTabBar::tab { padding: %1px %2px 5px; }"_qs.arg(captionHeight() + 2).arg(padding));
    }

protected:
    QSize tabSizeHint(int index) const override {
        QSize size = QTabBar::tabSizeHint(index);
        if (startsGroup(index) && (index + 1 == count() || startsGroup(index + 1)))
            size.setWidth(std::max(
                size.width(), QFontMetrics(captionFont()).horizontalAdvance(captionOf(index)) + 2 * padding));
        return size;
    }

    void paintEvent(QPaintEvent* event) override {
        QTabBar::paintEvent(event);
        QPainter painter(this);
        painter.setFont(captionFont());
        for (int index = 0; index < count(); ++index) {
            if (!startsGroup(index))
                continue;
            const QRect tab = tabRect(index);
            if (index != 0)
                painter.fillRect(tab.left(), tab.top() + 5, 1, tab.height() - 10, theme().border);
            painter.setPen(captionOf(index) == captionOf(currentIndex()) ? theme().accent
                                                                         : theme().mutedText);
            painter.drawText(QRect(tab.left() + padding, tab.top(), width(), captionHeight()),
                             Qt::AlignLeft | Qt::AlignBottom, captionOf(index));
        }
    }

private:
    QString captionOf(int index) const { return tabData(index).toString(); }
    bool startsGroup(int index) const { return index == 0 || captionOf(index) != captionOf(index - 1); }
    int captionHeight() const { return QFontMetrics(captionFont()).height() + 2; }
    QFont captionFont() const {
        QFont caption = font();
        caption.setPointSizeF(caption.pointSizeF() * 0.85);
        caption.setBold(true);
        return caption;
    }
};

} // namespace

ViewTabs::ViewTabs() {
    setTabBar(new CaptionedBar);
}

int ViewTabs::addView(QWidget* view, const QString& title, const QString& group) {
    const int index = addTab(view, {});
    tabBar()->setTabData(index, group);
    tabBar()->setAccessibleTabName(index, group + ": " + title);
    // Last, since it makes the bar measure its tabs again.
    setTabText(index, title);
    return index;
}

} // namespace pgolens
