#include "app/gui/dialogs/Help.h"

#include "core/support/Version.h"
#include "views/text/Glossary.h"
#include "views/text/Text.h"
#include "views/widgets/RichText.h"
#include "views/widgets/Widgets.h"

#include <llvm/Config/llvm-config.h>

#include <QtWidgets>

namespace pgolens {
namespace {

QString row(const QString& term, const QString& meaning) {
    return "<tr><td style='padding:4px 18px 4px 4px; white-space:nowrap'>" + rich::bold(term) +
           "</td><td style='padding:4px 0'>" + escaped(meaning) + "</td></tr>";
}

void showRows(QWidget* parent, const QString& title, const QString& rows) {
    QDialog dialog(parent);
    dialog.setWindowTitle(title);
    QTextBrowser* text = rich::browser(title);
    text->setHtml("<table>" + rows + "</table>");
    fill(&dialog, text);
    dialog.resize(680, 600);
    dialog.exec();
}

QString shortcutRows(const QList<QAction*>& actions) {
    QString rows;
    for (const QAction* action : actions) {
        if (action->menu() != nullptr)
            rows += shortcutRows(action->menu()->actions());
        else if (!action->shortcut().isEmpty())
            rows += row(action->shortcut().toString(QKeySequence::NativeText),
                        action->text().remove('&').remove(u'…'));
    }
    return rows;
}

} // namespace

void showGlossary(QWidget* parent) {
    QString rows;
    for (const GlossaryEntry& entry : glossary())
        rows += row(toQt(entry.term), toQt(entry.meaning));
    showRows(parent, QObject::tr("Glossary"), rows);
}

void showShortcuts(QMainWindow* window) {
    showRows(window, QObject::tr("Keyboard Shortcuts"),
             shortcutRows(window->menuBar()->actions()) +
                 row("Ctrl+F", QObject::tr("In a table: filter it")) +
                 row("Ctrl+C", QObject::tr("In a table: copy the selected rows")) +
                 row("Ctrl+Shift+C", QObject::tr("In a table: export it as CSV")) +
                 row("Ctrl+Shift+Down", QObject::tr("In a table: sort by the next column")) +
                 row("Ctrl+Shift+Up", QObject::tr("In a table: reverse the order")) +
                 row("Enter", QObject::tr("In a table: show the row in the source")));
}

void showAbout(QWidget* parent) {
    QMessageBox::about(
        parent, QObject::tr("About pgolens"),
        rich::bold("pgolens " + toQt(version())) +
            rich::block(QObject::tr("Explores and repairs LLVM profiles.")) +
            rich::block(rich::muted(
                QObject::tr("Built with LLVM %1 and Qt %2.").arg(LLVM_VERSION_STRING, qVersion()))));
}

} // namespace pgolens
