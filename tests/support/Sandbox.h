#pragma once

#include "core/support/Problem.h"

#include <QJsonObject>
#include <QStringList>
#include <QTemporaryDir>

namespace pgolens::test {

struct Run {
    /// -1 if the program crashed or did not start.
    int status = -1;
    QString out;
    QString err;

    QJsonObject json() const;
};

/// A temporary folder in which a test writes files and runs programs. Names are relative to it.
/// The steps that only set a test up (`write`, `must`, `compile`, `train`) end the test program if they fail.
class Sandbox {
public:
    QString path(const QString& name = {}) const;
    std::string stdPath(const QString& name = {}) const { return path(name).toStdString(); }
    /// Makes missing folders, and returns the file's path.
    QString write(const QString& name, const QByteArray& content) const;
    QByteArray read(const QString& name) const;

    /// `command` starts with the program. `environment` holds "NAME=value" additions.
    Run run(const QStringList& command, const QStringList& environment = {}) const;
    Run must(const QStringList& command, const QStringList& environment = {}) const;
    Run pgolens(const QStringList& arguments) const;

    /// Compiles C or C++ to front-end IR at -O2, with the line tables that profiles need.
    void compile(const QString& source, const QString& output, const QStringList& flags = {}) const;
    /// Builds the sources with instrumentation, runs them, and indexes the counts as `profile`.
    void train(const QStringList& sources, const QString& profile, const QStringList& flags = {}) const;
    /// The same for MemProf. The program stays as `profile` + ".exe", the raw profile as `profile` + ".raw".
    void trainMemProf(const QStringList& sources, const QString& profile,
                      const QStringList& flags = {}) const;

private:
    QTemporaryDir folder_;
};

/// The value, where an error would be a fault of the test's set-up.
template <typename T>
T must(Expected<T> result) {
    if (!result)
        qFatal("%s", llvm::toString(result.takeError()).c_str());
    return std::move(*result);
}
void must(Error error);

/// The error's message; empty for success.
QString messageOf(Error error);
template <typename T>
QString messageOf(Expected<T> result) {
    return messageOf(result.takeError());
}

} // namespace pgolens::test

/// Checks that `text` holds `part`, and shows `text` if not.
#define VERIFY_CONTAINS(text, part)                                                                          \
    do {                                                                                                     \
        const QString& wholeText = (text);                                                                   \
        QVERIFY2(wholeText.contains(part), qPrintable(wholeText));                                           \
    } while (false)
