#include "views/drawing/Drawing.h"

#include "views/text/Text.h"
#include "views/theme/Theme.h"

#include <QAction>
#include <QBoxLayout>
#include <QButtonGroup>
#include <QPainter>
#include <QToolButton>

namespace pgolens {

QString toolTipFromLines(const QString& text) {
    return toolTip(text.section('\n', 0, 0), {text.section('\n', 1)});
}

void drawFitted(QPainter& painter, const QRectF& area, const QString& text, Qt::Alignment alignment,
                Qt::TextElideMode mode) {
    constexpr qsizetype shortestLegible = 5;
    const QString fitted = QFontMetricsF(painter.font()).elidedText(text, mode, area.width());
    if (fitted.size() >= std::min(text.size(), shortestLegible))
        painter.drawText(
            area, static_cast<int>(alignment) | Qt::AlignVCenter | Qt::TextSingleLine | Qt::TextDontClip,
            fitted);
}

void drawCursor(QPainter& painter, const QRectF& area, bool hasFocus, double radius) {
    painter.setBrush(Qt::NoBrush);
    // A halo keeps it apart from any fill.
    painter.setPen(QPen(theme().surface, 4));
    painter.drawRoundedRect(area, radius, radius);
    painter.setPen(QPen(hasFocus ? theme().accent : theme().text, hasFocus ? 2.5 : 2));
    painter.drawRoundedRect(area, radius, radius);
}

void announce(QWidget* widget, const QString& description) {
    if (widget->accessibleDescription() != description)
        widget->setAccessibleDescription(description);
}

QWidget* column(std::initializer_list<QWidget*> parts, QWidget* stretching) {
    auto* widget = new QWidget;
    auto* layout = new QVBoxLayout(widget);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    for (QWidget* part : parts)
        layout->addWidget(part, part == stretching ? 1 : 0);
    return widget;
}

QHBoxLayout* controlRow() {
    auto* bar = new QWidget;
    bar->setObjectName("header");
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins(8, 4, 8, 4);
    row->setSpacing(4);
    bar->setMinimumHeight(bar->fontMetrics().height() + 19);
    bar->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    return row;
}

QAction* scopedAction(QWidget* scope, const QString& text, const QString& help,
                      const QList<QKeySequence>& keys, std::function<void()> slot) {
    auto* action = new QAction(text, scope);
    action->setShortcuts(keys);
    action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    const QString key = keys.value(0).toString(QKeySequence::NativeText);
    action->setToolTip(toolTip({}, {key.isEmpty() ? help : help + " (" + key + ")"}));
    action->setStatusTip(help);
    QObject::connect(action, &QAction::triggered, scope, std::move(slot));
    scope->addAction(action);
    return action;
}

QToolButton* buttonFor(QAction* action) {
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setObjectName(action->iconText());
    button->setAccessibleName(action->statusTip());
    return button;
}

QButtonGroup* addChoices(QHBoxLayout* row, const QList<Choice>& choices) {
    auto* group = new QButtonGroup(row);
    for (const auto& [index, choice] : llvm::enumerate(choices)) {
        auto* button = new QToolButton;
        button->setObjectName(choice.name);
        button->setText(choice.text);
        button->setToolTip(toolTip({}, {choice.help}));
        button->setCheckable(true);
        button->setChecked(index == 0);
        group->addButton(button, static_cast<int>(index));
        row->addWidget(button);
    }
    return group;
}

} // namespace pgolens
