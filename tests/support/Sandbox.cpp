#include "tests/support/Sandbox.h"

#include "tests/support/Paths.h"

#include <QDir>
#include <QJsonDocument>
#include <QProcess>

namespace pgolens::test {
namespace {

QStringList clangFor(const QString& source) {
    return {source.endsWith(".c") ? "clang-22" : "clang++-22", "-O2", "-w", "-gline-tables-only",
            "-fdebug-info-for-profiling"};
}

} // namespace

QJsonObject Run::json() const {
    return QJsonDocument::fromJson(out.toUtf8()).object();
}

QString Sandbox::path(const QString& name) const {
    return QDir::cleanPath(QDir(folder_.path()).filePath(name));
}

QString Sandbox::write(const QString& name, const QByteArray& content) const {
    QFile file(path(name));
    QDir().mkpath(QFileInfo(file).path());
    if (!file.open(QFile::WriteOnly) || file.write(content) != content.size())
        qFatal("cannot write %s", qPrintable(file.fileName()));
    return file.fileName();
}

QByteArray Sandbox::read(const QString& name) const {
    QFile file(path(name));
    return file.open(QFile::ReadOnly) ? file.readAll() : QByteArray();
}

Run Sandbox::run(const QStringList& command, const QStringList& environment) const {
    QProcess process;
    process.setWorkingDirectory(path());
    QProcessEnvironment variables = QProcessEnvironment::systemEnvironment();
    for (const QString& setting : environment)
        variables.insert(setting.section('=', 0, 0), setting.section('=', 1));
    process.setProcessEnvironment(variables);
    process.start(command.first(), command.mid(1));
    const bool ended = process.waitForFinished(-1) && process.exitStatus() == QProcess::NormalExit;
    return {ended ? process.exitCode() : -1, process.readAllStandardOutput(), process.readAllStandardError()};
}

Run Sandbox::must(const QStringList& command, const QStringList& environment) const {
    Run result = run(command, environment);
    if (result.status != 0)
        qFatal("%s ended with %d: %s", qPrintable(command.join(' ')), result.status, qPrintable(result.err));
    return result;
}

Run Sandbox::pgolens(const QStringList& arguments) const {
    return run(QStringList(buildPath("bin/pgolens")) + arguments);
}

void Sandbox::compile(const QString& source, const QString& output, const QStringList& flags) const {
    QDir().mkpath(QFileInfo(path(output)).path());
    must(clangFor(source) + flags +
         QStringList{output.endsWith(".ll") ? "-S" : "-c", "-emit-llvm", "-Xclang", "-disable-llvm-passes",
                     source, "-o", output});
}

void Sandbox::train(const QStringList& sources, const QString& profile, const QStringList& flags) const {
    const QString program = path(profile + ".exe");
    const QString raw = path(profile + ".raw");
    must(clangFor(sources.first()) + flags + sources + QStringList{"-fprofile-generate", "-o", program});
    must({program}, {"LLVM_PROFILE_FILE=" + raw});
    must({"llvm-profdata-22", "merge", raw, "-o", profile});
}

void Sandbox::trainMemProf(const QStringList& sources, const QString& profile,
                           const QStringList& flags) const {
    const QString program = path(profile + ".exe");
    const QString raw = path(profile + ".raw");
    must(clangFor(sources.first()) + flags + sources +
         QStringList{"-fmemory-profile", "-fno-omit-frame-pointer", "-mno-omit-leaf-frame-pointer",
                     "-fno-optimize-sibling-calls", "-no-pie", "-Wl,--build-id,-z,noseparate-code", "-o",
                     program});
    // The runtime appends the process id to the name.
    QTemporaryDir logs;
    must({program}, {"MEMPROF_OPTIONS=log_path=" + logs.filePath("raw")});
    QFile::remove(raw);
    QFile::copy(logs.filePath(QDir(logs.path()).entryList(QDir::Files).value(0)), raw);
    must({"llvm-profdata-22", "merge", "--memprof-version=4", "--profiled-binary", program, raw, "-o",
          profile});
}

void must(Error error) {
    if (error)
        qFatal("%s", llvm::toString(std::move(error)).c_str());
}

QString messageOf(Error error) {
    return QString::fromStdString(llvm::toString(std::move(error)));
}

} // namespace pgolens::test
