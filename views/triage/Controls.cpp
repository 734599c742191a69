#include "views/triage/Controls.h"

#include "views/drawing/Drawing.h"
#include "views/text/Text.h"
#include "views/theme/Theme.h"

#include <QAction>
#include <QPaintEvent>
#include <QPainter>
#include <QPushButton>
#include <QStyleOptionButton>
#include <QStylePainter>

namespace pgolens {
namespace {

class KeyButton : public QPushButton {
public:
    explicit KeyButton(QString key) : key_(std::move(key)) {}

    QSize sizeHint() const override { return QPushButton::sizeHint() + QSize(keyWidth(), 0); }
    QSize minimumSizeHint() const override { return sizeHint(); }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QStylePainter painter(this);
        QStyleOptionButton option;
        initStyleOption(&option);
        painter.drawControl(QStyle::CE_PushButtonBevel, option);
        const int margin = (width() - fontMetrics().horizontalAdvance(text()) - keyWidth()) / 2;
        const QRect area = rect().adjusted(margin, 0, -margin, 0);
        painter.drawText(area, Qt::AlignLeft | Qt::AlignVCenter, text());
        painter.setPen(blend(theme().mutedText, theme().surface, isEnabled() ? 0.15 : 0.5));
        painter.drawText(area, Qt::AlignRight | Qt::AlignVCenter, key_);
    }

private:
    int keyWidth() const { return key_.isEmpty() ? 0 : fontMetrics().horizontalAdvance(key_) + 9; }

    QString key_;
};

} // namespace

ShortLabel::ShortLabel(TextStyle style, Qt::TextElideMode mode) : mode_(mode) {
    const std::unique_ptr<QLabel> model(plainLabel({}, style));
    setFont(model->font());
    setProperty("textStyle", model->property("textStyle"));
    setTextFormat(Qt::PlainText);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
}

void ShortLabel::display(const QString& text) {
    // Shaping a name of many thousand characters would stall the window.
    constexpr qsizetype longest = 600;
    setText(text.left(longest));
    setToolTip(pgolens::toolTip({}, {text}));
}

void ShortLabel::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    drawFitted(painter, contentsRect(), text(), Qt::AlignLeft, mode_);
}

QAction* keyAction(QWidget* scope, const QString& text, const QString& help, const QKeySequence& key,
                   std::function<void()> slot) {
    QAction* action = scopedAction(scope, text, help, {key}, std::move(slot));
    action->setShortcutContext(Qt::WindowShortcut);
    return action;
}

QPushButton* keyButton(QAction* action) {
    auto* button = new KeyButton(action->shortcut().toString(QKeySequence::NativeText));
    button->setObjectName(action->iconText().remove(u'…'));
    button->setFocusPolicy(Qt::TabFocus);
    const auto follow = [button, action] {
        button->setText(action->text());
        button->setToolTip(action->toolTip());
        button->setEnabled(action->isEnabled());
    };
    follow();
    QObject::connect(action, &QAction::changed, button, follow);
    QObject::connect(button, &QPushButton::clicked, action, &QAction::trigger);
    return button;
}

QWidget* belowRule(QWidget* content) {
    auto* rule = new QWidget;
    rule->setObjectName("header");
    rule->setFixedHeight(1);
    return column({rule, content}, content);
}

} // namespace pgolens
