#include "core/support/Files.h"

#include "tests/support/Sandbox.h"

#include <QDir>
#include <QTest>

using namespace pgolens;
using namespace pgolens::test;

class FilesTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void failedWriteKeepsTheOldFile() {
        const Sandbox sandbox;
        sandbox.write("out", "old");
        const QString message = messageOf(writeFile(sandbox.stdPath("out"), [](llvm::raw_ostream& out) {
            out << "half";
            return problem("no more");
        }));
        QCOMPARE(message, "no more");
        QCOMPARE(sandbox.read("out"), "old");
        QCOMPARE(QDir(sandbox.path()).entryList(QDir::Files | QDir::Hidden), QStringList{"out"});
    }

    void writesIntoAFolderWithOddCharacters() {
        const Sandbox sandbox;
        sandbox.write("100% café/out", "old");
        must(writeFile(sandbox.stdPath("100% café/out"), "new"));
        QCOMPARE(sandbox.read("100% café/out"), "new");
    }

    void fullDiskIsAnError() {
        QCOMPARE(messageOf(writeFile("/dev/full", "text")),
                 "/dev/full: cannot write it: No space left on device");
    }

    void folderIsNotAFile() {
        const Sandbox sandbox;
        VERIFY_CONTAINS(messageOf(readFile(sandbox.stdPath())), sandbox.path() + ": this is a folder");
        VERIFY_CONTAINS(messageOf(writeFile(sandbox.stdPath(), "")), "this is a folder");
    }

    void inputIsKnownUnderAnotherSpelling() {
        const Sandbox sandbox;
        sandbox.write("a/in", "");
        VERIFY_CONTAINS(
            messageOf(checkNotAnInput(sandbox.stdPath("a") + "/../a/in", {sandbox.stdPath("a/in")})),
            "this is an input");
        QCOMPARE(messageOf(checkNotAnInput(sandbox.stdPath("a/out"), {sandbox.stdPath("a/in")})), "");
    }

    void textIsNormalized() { QCOMPARE(normalizeText("\xEF\xBB\xBFone\r\n\r\ntwo"), "one\n\ntwo\n"); }
};

QTEST_GUILESS_MAIN(FilesTest)
#include "FilesTest.moc"
