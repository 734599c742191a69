#include "tests/support/GitProject.h"

#include "tests/support/Paths.h"

#include <QDirIterator>
#include <QJsonArray>
#include <QJsonDocument>

namespace pgolens::test {

GitProject::GitProject() {
    write("shop/.gitignore", "build/\n");
    write("shop/include/limit.h",
          "#define APART __attribute__((noinline))\nextern volatile int sink;\n#define LIMIT(x) (x)\n");
    write("shop/src/main.c", R"(#include "limit.h"
volatile int sink;
int scale(int), tally(int);
APART static int mix(int n) {
    int sum = 0;
    for (int i = 0; i < n; i++)
        if (i % 3)
            sum += sink;
    return sum;
}
int main(int count, char** words) {
    return (mix(count * 6000) + scale(count * 3000) + tally(count * 500)) * 0;
}
)");
    write("shop/src/scale.c", R"(#include "limit.h"
int scale(int n) {
    for (int i = 0; i < n; i++)
        if (i % 5 == 0)
            sink = LIMIT(i);
    return 0;
}
)");
    write("shop/src/tally.c", R"(#include "limit.h"
APART static int step(int x) {
    if (x & 1)
        sink = x;
    return x;
}
int tally(int n) {
    for (int i = 0; i < n; i++)
        sink = step(i);
    return 0;
}
)");
    git({"init", "-q", "-b", "main"});
    commit("Start");
    git({"tag", "trained"});
}

QString GitProject::git(const QStringList& arguments, const QString& folder) const {
    return must(QStringList{"git", "-C", folder, "-c", "user.name=pgolens", "-c",
                            "user.email=pgolens@example.org", "-c", "protocol.file.allow=always"} +
                    arguments,
                {"GIT_CONFIG_GLOBAL=/dev/null"})
        .out.trimmed();
}

QString GitProject::commit(const QString& subject, const QString& folder) const {
    git({"add", "-A"}, folder);
    git({"commit", "-q", "-m", subject}, folder);
    return git({"rev-parse", "HEAD"}, folder);
}

void GitProject::edit(const QString& file, const QByteArray& from, const QByteArray& to) const {
    QByteArray text = read("shop/" + file);
    const qsizetype place = text.lastIndexOf(from);
    if (place < 0)
        qFatal("%s lacks %s", qPrintable(file), from.data());
    write("shop/" + file, text.replace(place, from.size(), to));
}

QStringList GitProject::sourcesIn(const QString& folder) const {
    QStringList sources;
    for (const char* part : {"/src", "/lib"})
        for (QDirIterator file(path(folder + part), {"*.c"}, QDir::Files, QDirIterator::Subdirectories);
             file.hasNext();)
            sources += file.next();
    sources.sort();
    return sources;
}

void GitProject::configure(const QStringList& flags, const QString& folder) const {
    QJsonArray entries;
    for (const QString& source : sourcesIn(folder)) {
        const QStringList command = QStringList{"clang-22", "-O2", "-I" + path(folder + "/include")} + flags +
                                    QStringList{"-c", source};
        entries += QJsonObject{{"directory", path(folder + "/build")},
                               {"file", source},
                               {"arguments", QJsonArray::fromStringList(command)}};
    }
    write(folder + "/build/compile_commands.json", QJsonDocument(entries).toJson());
}

void GitProject::trainProgram(const QStringList& flags) const {
    configure(flags);
    train(sourcesIn("shop"), "app.profdata", QStringList("-I" + path("shop/include")) + flags);
}

void GitProject::snapshot(const QString& name, const QString& kind) const {
    must({buildPath("bin/pgolens"), "snapshot", "shop/build", "--kind", kind, "-o", name});
}

} // namespace pgolens::test
