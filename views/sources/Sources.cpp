#include "views/sources/Sources.h"

#include "views/text/Text.h"

#include <QDesktopServices>
#include <QDir>
#include <QProcess>
#include <QRegularExpression>
#include <QSettings>
#include <QUrl>

namespace pgolens {
namespace {

/// Rust's standard library is recorded as "/rustc/COMMIT/library/...", and installed by the component
/// rust-src. Only the toolchain of that commit has the same lines, so the others are passed over.
QString findRustLibrary(const QString& recorded) {
    const QString commit = recorded.section('/', 2, 2);
    const QString file = recorded.section('/', 3);
    const QDir toolchains(qEnvironmentVariable("RUSTUP_HOME", QDir::home().filePath(".rustup")) +
                          "/toolchains");
    for (const QString& name : toolchains.entryList(QDir::Dirs | QDir::NoDotAndDotDot)) {
        const QDir library(toolchains.filePath(name + "/lib/rustlib"));
        const QString path = library.filePath("src/rust/" + file);
        QFile manifest(library.filePath("multirust-channel-manifest.toml"));
        if (QFileInfo(path).isFile() && manifest.open(QIODevice::ReadOnly) &&
            manifest.readAll().contains(commit.toUtf8()))
            return path;
    }
    return {};
}

} // namespace

QString findSource(const QString& file, const QString& directory, const QStringList& roots) {
    if (file.isEmpty())
        return {};
    const QString recorded = QDir::cleanPath(QDir(directory).filePath(file));
    // A relative path, as -ffile-prefix-map leaves it, says nothing about our own working folder.
    if (QDir::isAbsolutePath(recorded) && QFileInfo(recorded).isFile())
        return recorded;
    if (const QString path = recorded.startsWith("/rustc/") ? findRustLibrary(recorded) : QString();
        !path.isEmpty())
        return path;
    for (QStringList parts = recorded.split('/', Qt::SkipEmptyParts); !parts.isEmpty(); parts.removeFirst())
        for (const QString& root : roots)
            if (const QFileInfo candidate(QDir(root).filePath(parts.join('/'))); candidate.isFile())
                return QDir::cleanPath(candidate.absoluteFilePath());
    return {};
}

QStringList searchRoots(const Explorer& explorer) {
    constexpr std::size_t mostInputs = 16;
    QStringList roots = explorer.sourceRoots();
    for (const std::string& input : llvm::ArrayRef(explorer.inputs().code).take_front(mostInputs)) {
        const QFileInfo info(toQt(input));
        const QString folder = info.isDir() ? info.absoluteFilePath() : info.absolutePath();
        roots << QDir::cleanPath(folder) << QDir::cleanPath(folder + "/..");
    }
    roots.removeDuplicates();
    return roots;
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
    const QString path =
        findSource(file, code ? toQt(code.unit->directory) : QString(), searchRoots(explorer));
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
