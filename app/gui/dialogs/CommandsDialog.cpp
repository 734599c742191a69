#include "app/gui/dialogs/CommandsDialog.h"

#include "core/support/Format.h"
#include "core/support/ShellWords.h"
#include "views/text/Text.h"
#include "views/widgets/Table.h"
#include "views/widgets/Widgets.h"

#include <llvm/ADT/StringExtras.h>

#include <QtWidgets>

namespace pgolens {
namespace {

/// A file of its own, which stays in force when the other settings are set aside for a screenshot.
QSettings approvals() {
    return {QSettings::NativeFormat, QSettings::UserScope, QCoreApplication::organizationName(),
            "approved-commands"};
}

std::set<std::string> programsOf(const CodeList& code) {
    std::set<std::string> programs;
    for (const UnitSource& unit : code.units)
        if (!unit.command.empty())
            // A step that configures a revision has no source file, and every word of it matters.
            programs.insert(unit.path.empty() ? shellWords(unit.command) : unit.command.front());
    return programs;
}

/// A database changes with every new source file, so only another program makes it new.
QString approvalKey(const CodeList& code) {
    const std::string identity = llvm::join(code.databases, "\n") + '\n' + llvm::join(programsOf(code), "\n");
    return QCryptographicHash::hash(QByteArray::fromStdString(identity), QCryptographicHash::Sha256).toHex();
}

Table* commandTable(Explorer& explorer, const std::shared_ptr<const std::vector<UnitSource>>& units) {
    auto* table = new Table(explorer, QObject::tr("Commands"));
    table->setRows(units->size(), {textColumn(QObject::tr("Command"), [units](std::size_t row) {
                                       return toQt(shellWords((*units)[row].command));
                                   }).stretched()});
    return table;
}

} // namespace

bool areCommandsApproved(const CodeList& code) {
    return programsOf(code).empty() || approvals().contains(approvalKey(code));
}

bool approveCommands(QWidget* parent, Explorer& explorer, const CodeList& code) {
    if (areCommandsApproved(code))
        return true;
    auto units = std::make_shared<std::vector<UnitSource>>();
    llvm::copy_if(code.units, std::back_inserter(*units),
                  [](const UnitSource& unit) { return !unit.command.empty(); });

    QDialog dialog(parent);
    dialog.setWindowTitle(QObject::tr("Run Compile Commands?"));
    Table* table = commandTable(explorer, units);
    auto* whole = new QPlainTextEdit;
    whole->setAccessibleName(QObject::tr("The selected command"));
    whole->setReadOnly(true);
    const auto showWhole = [whole, units](std::size_t row) {
        const UnitSource& unit = (*units)[row];
        whole->setPlainText(toQt(shellWords({"cd", unit.directory}) + '\n' + shellWords(unit.command)));
    };
    QObject::connect(table, &Table::rowChosen, whole, showWhole);
    table->setCurrentRow(0);
    showWhole(0);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton(QObject::tr("&Run"), QDialogButtonBox::AcceptRole)->setDefault(true);

    auto* column = new QVBoxLayout(&dialog);
    column->setSpacing(10);
    column->addWidget(plainLabel(
        QObject::tr("pgolens is about to run %1").arg(toQt(formatAmount(units->size(), "compile command"))),
        TextStyle::Headline));
    column->addWidget(paragraph(QObject::tr("From: %1\nPrograms: %2")
                                    .arg(toQt(llvm::join(code.databases, ", ")),
                                         toQt(llvm::join(programsOf(code), ", ")).left(600))));
    column->addWidget(paragraph(
        QObject::tr("Each gets flags that make it write IR to a folder of pgolens's own, so your build's "
                    "outputs stay as they are. A command can do all that you can, and cargo runs build "
                    "scripts: run only a project that you trust."),
        TextStyle::Muted));
    column->addWidget(table, 3);
    column->addWidget(whole, 1);
    column->addWidget(buttons);
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    dialog.resize(860, 540);
    if (dialog.exec() != QDialog::Accepted)
        return false;
    approvals().setValue(approvalKey(code), toQtList(code.databases));
    return true;
}

} // namespace pgolens
