#include "app/gui/dialogs/Preferences.h"

#include "app/gui/dialogs/PathEditors.h"
#include "views/sources/Sources.h"
#include "views/widgets/Form.h"

#include <QtWidgets>

namespace pgolens {

void showPreferences(QWidget* parent, Explorer& explorer) {
    QDialog dialog(parent);
    dialog.setWindowTitle(QObject::tr("Preferences"));
    QLineEdit* editor = namedEdit(QObject::tr("Editor"), QSettings().value(editorSetting).toString(),
                                  QObject::tr("The desktop's default; or, say, code --goto %f:%l:%c"));
    auto* roots = new PathList(QObject::tr("Source roots"), PathList::Folders, explorer.sourceRoots());
    auto* column = new QVBoxLayout(&dialog);
    column->addLayout(
        sectionHeading(QObject::tr("Editor"), QObject::tr("%f is the file, %l the line and %c the column.")));
    column->addWidget(editor);
    column->addLayout(sectionHeading(QObject::tr("Source roots"),
                                     QObject::tr("Where to look for sources that have moved.")));
    column->addWidget(roots, 1);
    addDialogButtons(dialog, QObject::tr("&Save"));
    dialog.resize(620, 320);
    if (dialog.exec() != QDialog::Accepted)
        return;
    QSettings().setValue(editorSetting, editor->text());
    explorer.setSourceRoots(roots->paths());
}

} // namespace pgolens
