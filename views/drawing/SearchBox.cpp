#include "views/drawing/SearchBox.h"

#include "views/drawing/Drawing.h"
#include "views/models/TableModel.h"
#include "views/text/Text.h"
#include "views/theme/Theme.h"

#include <QKeyEvent>

namespace pgolens {

SearchBox::SearchBox(QWidget* scope, const QString& name) : scope_(scope) {
    setObjectName(name);
    setAccessibleName(name);
    setPlaceholderText(tr("Find"));
    setToolTip(
        pgolens::toolTip(tr("Find (Ctrl+F)"), {tr("A regular expression. Case is ignored."),
                                               tr("Enter goes to the next match, and Shift+Enter back.")}));
    setClearButtonEnabled(true);
    setMaximumWidth(32 * fontMetrics().averageCharWidth());
    connect(this, &QLineEdit::textChanged, this, [this] { expression_ = filterExpression(text()); });
    scopedAction(scope, tr("Find"), tr("Find a regular expression"), {QKeySequence::Find}, [this] {
        show();
        setFocus();
        selectAll();
    });
}

void SearchBox::setFound(bool found) {
    setAccessibleDescription(found ? QString() : tr("Not found"));
    setStyleSheet(found ? QString()
                        : "QLineEdit { background: " + theme().tint(theme().state(State::Stale)).name() +
                              "; }");
}

void SearchBox::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
        Q_EMIT stepped(event->modifiers().testFlag(Qt::ShiftModifier) ? -1 : 1);
    } else if (event->key() == Qt::Key_Escape) {
        clear();
        scope_->setFocus();
        Q_EMIT dismissed();
    } else {
        QLineEdit::keyPressEvent(event);
    }
}

} // namespace pgolens
