#include "core/support/Files.h"

#include "core/support/Job.h"
#include "core/support/Json.h"
#include "core/support/Outputs.h"
#include "tests/support/Sandbox.h"

#include <QDir>
#include <QTest>

#include <random>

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

    void linksAreWrittenThrough() {
        const Sandbox sandbox;
        sandbox.write("store/old", "old");
        sandbox.must({"ln", "-s", "store/old", "first"});
        sandbox.must({"ln", "-s", "../first", "store/second"});
        sandbox.must({"ln", "-s", "store/absent", "dangling"});
        sandbox.must({"ln", "-s", "loop", "loop"});
        must(writeFile(sandbox.stdPath("store/second"), "new"));
        must(writeFile(sandbox.stdPath("dangling"), "made"));
        QCOMPARE(sandbox.read("store/old"), "new");
        QCOMPARE(sandbox.read("store/absent"), "made");
        for (const char* link : {"first", "store/second", "dangling"})
            QVERIFY(QFileInfo(sandbox.path(link)).isSymLink());
        VERIFY_CONTAINS(messageOf(writeFile(sandbox.stdPath("loop"), "")), "symbolic links");
    }

    void replacedFileKeepsItsMode() {
        const Sandbox sandbox;
        for (const QString mode : {"600", "664", "755", "444"}) {
            sandbox.write(mode, "old");
            sandbox.must({"chmod", mode, mode});
            must(writeFile(sandbox.stdPath(mode), "new"));
            QCOMPARE(sandbox.read(mode), "new");
            QCOMPARE(sandbox.must({"stat", "-c%a", mode}).out.trimmed(), mode);
        }
    }

    void groupAppearsWholeOrNotAtAll_data() {
        QTest::addColumn<QString>("last");
        QTest::newRow("all is well") << "third";
        QTest::newRow("a device is full") << "/dev/full";
        QTest::newRow("the last cannot be put in place") << "blocked";
    }
    void groupAppearsWholeOrNotAtAll() {
        QFETCH(QString, last);
        const Sandbox sandbox;
        sandbox.write("first", "old");
        const bool succeeds = last == "third";
        {
            OutputGroup group;
            for (const QString& name : {QString("first"), QString("second"), last})
                must(group.add(sandbox.stdPath(name), "new"));
            QCOMPARE(sandbox.read("first"), "old");
            sandbox.write("blocked/by a folder", "");
            QCOMPARE(messageOf(group.commit()).section(':', 0, 0), succeeds ? "" : sandbox.path(last));
        }
        QCOMPARE(sandbox.read("first"), succeeds ? "new" : "old");
        QCOMPARE(QDir(sandbox.path()).entryList(QDir::Files | QDir::Hidden).join(' '),
                 succeeds ? "first second third" : "first");
    }

    void outputsAreCheckedBeforeTheWork() {
        const Sandbox sandbox;
        sandbox.write("a/in", "");
        sandbox.must({"ln", "-s", "a", "b"});
        const auto check = [&](const char* one, const char* other) {
            return messageOf(
                checkOutputs({sandbox.stdPath(one), "", sandbox.stdPath(other)}, {sandbox.stdPath("a/in")}));
        };
        QCOMPARE(check("a/one", "b/two"), "");
        QCOMPARE(check("/dev/null", "/dev/null"), "");
        VERIFY_CONTAINS(check("a/one", "b/one"), "two outputs cannot share one file");
        VERIFY_CONTAINS(check("a/one", "b/in"), "this is an input");
        VERIFY_CONTAINS(check("a/one", "c/two"), "No such file or directory");
    }

    void anyBytesPassThroughJson() {
        QCOMPARE(escapeBytes("café/100%"), "café/100%");
        std::mt19937 random(1);
        // The bytes of the escapes themselves are the hard ones.
        const std::string alphabet = "a\x80\x8F\xA9\xBE\xBF\xC3\xE9\xF4\xFF";
        for (int round = 0; round < 20000; ++round) {
            std::string bytes(random() % 9, ' ');
            for (char& byte : bytes)
                byte = alphabet[random() % alphabet.size()];
            for (const std::string& text : {bytes, escapeBytes(bytes)}) {
                QVERIFY(llvm::json::isUTF8(escapeBytes(text)));
                QCOMPARE(unescapeBytes(escapeBytes(text)), text);
            }
        }
    }

    void lackOfMemoryReachesTheCaller() {
        QVERIFY_THROWS_EXCEPTION(std::bad_alloc,
                                 Job(4).forEach(100, [](std::size_t) { throw std::bad_alloc(); }));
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
