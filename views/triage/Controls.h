#pragma once

#include "views/widgets/Widgets.h"

class QPushButton;

namespace pgolens {

/// One line of plain text that is cut to fit, so that it never moves what is around it.
class ShortLabel : public QLabel {
public:
    explicit ShortLabel(TextStyle style = TextStyle::Normal, Qt::TextElideMode mode = Qt::ElideRight);

    /// The tooltip gets all of it.
    void display(const QString& text);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Qt::TextElideMode mode_;
};

/// An action whose key works while `scope` is visible, wherever the focus is. `help` is plain text.
QAction* keyAction(QWidget* scope, const QString& text, const QString& help, const QKeySequence& key,
                   std::function<void()> slot);

/// A button that follows `action`, and shows its key. A click leaves the focus where it is.
QPushButton* keyButton(QAction* action);

/// `content` below a thin line.
QWidget* belowRule(QWidget* content);

} // namespace pgolens
