#include "app/gui/dialogs/AnnotateDialog.h"

#include "app/gui/dialogs/PathEditors.h"
#include "views/widgets/Form.h"
#include "views/widgets/Widgets.h"

#include <QtWidgets>

namespace pgolens {

std::optional<AnnotateRequest> askHowToAnnotate(QWidget* parent, const Match& match) {
    constexpr const char* folderSetting = "annotateFolder";
    QDialog dialog(parent);
    dialog.setWindowTitle(QObject::tr("Export Annotated IR"));
    QLineEdit* folder =
        namedEdit(QObject::tr("Folder"),
                  QSettings().value(folderSetting, QDir::current().filePath("annotated")).toString());
    auto* column = new QVBoxLayout(&dialog);
    column->addWidget(
        paragraph(QObject::tr("Writes each unit with the profile's counts as metadata. The result compiles "
                              "with plain clang -O2, and needs no profile flag."),
                  TextStyle::Muted));
    column->addLayout(sectionHeading(QObject::tr("Folder"), {}));
    column->addWidget(
        withBrowseButton(folder, [&dialog] { return askFolder(&dialog, QObject::tr("Folder")); }));
    column->addLayout(sectionHeading(QObject::tr("Options"), {}));

    AnnotateRequest request;
    const auto addOption = [column](const char* name, const QString& text, bool& value) {
        auto* box = new QCheckBox(text);
        box->setObjectName(name);
        QObject::connect(box, &QCheckBox::toggled, [&value](bool checked) { value = checked; });
        column->addWidget(box);
        return box;
    };
    addOption("repair", QObject::tr("&Repair the profile first, with your decisions"),
              request.options.repair);
    addOption("promote", QObject::tr("&Promote indirect calls and memory operations"),
              request.options.promote);
    addOption("fold", QObject::tr("&Fold identical functions"), request.options.mergeFunctions);
    addOption("staleness", QObject::tr("Add LLVM's &staleness figures (sample profiles)"),
              request.options.persistStaleness)
        ->setEnabled(isSampleKind(match.kind));
    addOption("text", QObject::tr("Write &text (.ll), not bitcode"), request.options.text);
    column->addStretch();
    QPushButton* accept = addDialogButtons(dialog, QObject::tr("&Export"));
    QObject::connect(folder, &QLineEdit::textChanged, accept,
                     [accept](const QString& text) { accept->setEnabled(!text.isEmpty()); });
    dialog.resize(560, dialog.heightForWidth(560));
    if (dialog.exec() != QDialog::Accepted)
        return std::nullopt;
    request.output = QDir::current().absoluteFilePath(folder->text());
    QSettings().setValue(folderSetting, request.output);
    return request;
}

} // namespace pgolens
