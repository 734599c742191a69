#include "app/gui/dialogs/AnnotateDialog.h"

#include "app/gui/dialogs/PathEditors.h"
#include "core/support/Format.h"
#include "views/text/Text.h"
#include "views/widgets/Form.h"
#include "views/widgets/Widgets.h"

#include <QtWidgets>

namespace pgolens {
namespace {

/// Which files a Cargo project gives is known only once it is built, so any IR there counts.
bool mayWriteTo(QWidget* parent, const QFileInfo& output) {
    const qsizetype files =
        output.isDir() ? QDir(output.filePath()).entryList({"*.bc", "*.ll"}, QDir::Files).size() : 0;
    if (files == 0 && !output.isFile())
        return true;
    QMessageBox question(QMessageBox::Warning, QObject::tr("Export Annotated IR"), {},
                         QMessageBox::Yes | QMessageBox::No, parent);
    question.setTextFormat(Qt::PlainText);
    question.setText(output.isFile()
                         ? QObject::tr("%1 exists. Replace it?").arg(output.filePath())
                         : QObject::tr("%1 already holds %2. Replace any that has the name of a unit?")
                               .arg(output.filePath(), toQt(formatAmount(files, "IR file"))));
    question.setDefaultButton(QMessageBox::No);
    return question.exec() == QMessageBox::Yes;
}

} // namespace

std::optional<AnnotateRequest> askHowToAnnotate(QWidget* parent, const Match& match,
                                                llvm::ArrayRef<std::string> profiles) {
    constexpr const char* folderSetting = "annotateFolder";
    QDialog dialog(parent);
    dialog.setWindowTitle(QObject::tr("Export Annotated IR"));
    QLineEdit* folder =
        namedEdit(QObject::tr("Folder"),
                  QSettings().value(folderSetting, QDir::current().filePath("annotated")).toString());
    auto* column = new QVBoxLayout(&dialog);
    QStringList names;
    for (const std::string& profile : profiles)
        names << QFileInfo(toQt(profile)).fileName();
    if (match.traits().earlierLayer)
        names.front().prepend(QObject::tr("the first layer of "));
    column->addWidget(paragraph(QObject::tr("Writes each unit with %1 as metadata. The result compiles "
                                            "with plain clang -O2, and needs no profile flag.")
                                    .arg(names.join(QObject::tr(" and "))),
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
    while (request.output.isEmpty() || !mayWriteTo(parent, QFileInfo(request.output))) {
        if (dialog.exec() != QDialog::Accepted)
            return std::nullopt;
        request.output = QDir::current().absoluteFilePath(folder->text());
    }
    QSettings().setValue(folderSetting, request.output);
    return request;
}

} // namespace pgolens
