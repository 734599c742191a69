#pragma once

#include <QKeySequence>
#include <QList>
#include <QString>

#include <functional>

class QAction;
class QButtonGroup;
class QHBoxLayout;
class QPainter;
class QRectF;
class QToolButton;
class QWidget;

namespace pgolens {

/// A tooltip from plain text whose first line is its title.
QString toolTipFromLines(const QString& text);

/// One line of plain text, shortened to fit. Nothing is drawn where too little of it would be left.
void drawFitted(QPainter& painter, const QRectF& area, const QString& text,
                Qt::Alignment alignment = Qt::AlignLeft, Qt::TextElideMode mode = Qt::ElideRight);

/// Marks a drawn widget's current item. The mark is stronger while the widget has the focus.
void drawCursor(QPainter& painter, const QRectF& area, bool hasFocus, double radius = 2);

/// Tells assistive technology which item of a drawn widget is now the current one.
void announce(QWidget* widget, const QString& description);

/// The parts from top to bottom, without gaps. `stretching` takes the spare height.
QWidget* column(std::initializer_list<QWidget*> parts, QWidget* stretching);

/// A row of controls above a drawing. Its parent widget is the one to add to a layout.
QHBoxLayout* controlRow();

/// An action whose keys work while the focus is within `scope`. `help` is plain text for its tooltip.
QAction* scopedAction(QWidget* scope, const QString& text, const QString& help,
                      const QList<QKeySequence>& keys, std::function<void()> slot);
QToolButton* buttonFor(QAction* action);

struct Choice {
    /// The button's object name.
    QString name;
    QString text;
    QString help;
};

/// Adds buttons of which one is down at a time, at first the first. Their ids count from 0.
QButtonGroup* addChoices(QHBoxLayout* row, const QList<Choice>& choices);

} // namespace pgolens
