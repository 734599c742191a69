#include "views/shell/Sources.h"

#include "core/workspace/SourceFiles.h"
#include "views/shell/Text.h"

#include <QDesktopServices>
#include <QProcess>
#include <QSettings>
#include <QUrl>

namespace pgolens {

std::vector<std::string> searchFolders(const QStringList& sourceRoots, const Program* program) {
    std::vector<std::string> folders;
    for (const QString& root : sourceRoots)
        folders.push_back(root.toStdString());
    if (program != nullptr)
        llvm::append_range(folders, sourceFolders(*program));
    return folders;
}

QStringList editorArguments(const QString& command, const QString& path, const Position& position) {
    // Split first and fill in the path last, so that nothing in a path is taken for syntax.
    QStringList arguments = QProcess::splitCommand(command);
    if (!command.contains("%f"))
        arguments << "%f";
    return arguments.replaceInStrings("%l", QString::number(std::max(position.line, 1U)))
        .replaceInStrings("%c", QString::number(std::max(position.column, 1U)))
        .replaceInStrings("%f", path);
}

void openInEditor(Explorer& explorer, const Selection& selection) {
    const std::shared_ptr<const Match> match = explorer.match();
    const Position position = match ? positionOf(selection, *match) : Position();
    if (position.file.empty())
        return explorer.notify(QObject::tr("The selection has no known place in the source."));
    const FunctionRef code = selection.function ? (*match)[selection.function].code : FunctionRef();
    const QString file = toQt(position.file);
    std::vector<std::string> folders = searchFolders(explorer.sourceRoots(), match->program.get());
    // Units in different folders may each have a file of this name.
    if (code && code.unit->directory.text().starts_with("/"))
        folders.insert(folders.begin(), code.unit->directory.str());
    const QString path = toQt(findSource(position.file.text(), folders));
    if (path.isEmpty())
        return explorer.reportError(
            QObject::tr("%1: not found. Add its folder under Edit > Preferences.").arg(file));

    const QString command = QSettings().value(editorSetting).toString().trimmed();
    QStringList arguments = editorArguments(command, path, position);
    const QString program = arguments.takeFirst();
    if (!(command.isEmpty() ? QDesktopServices::openUrl(QUrl::fromLocalFile(path))
                            : QProcess::startDetached(program, arguments)))
        explorer.reportError(
            QObject::tr("%1: cannot start an editor for it. Choose one under Edit > Preferences.").arg(path));
}

} // namespace pgolens
