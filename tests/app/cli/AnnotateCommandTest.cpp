#include "core/annotate/OutputNames.h"
#include "tests/support/IrText.h"
#include "tests/support/Paths.h"
#include "tests/support/Sandbox.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QTest>

using namespace pgolens;
using namespace pgolens::test;

namespace {

QString example(const QString& name) {
    return sourcePath("resources/example/" + name);
}

} // namespace

/// The command's inputs, outputs and messages.
class AnnotateCommandTest : public QObject {
    Q_OBJECT

    const QString instr_ = example("old/instr.profdata");
    const QString memory_ = example("old/memprof.profdata");
    const QString router_ = example("old/ir/router.bc");

    static QStringList filesIn(const QString& folder) {
        return QDir(folder).entryList(QDir::Files | QDir::Hidden);
    }

private Q_SLOTS:
    void resultCompilesWithoutProfileFlagsAndIsTheSameEachTime() {
        const Sandbox sandbox;
        for (const QString folder : {"one", "two"}) {
            const Run run =
                sandbox.pgolens({"annotate", example("old/ir"), "-p", instr_, "-p", memory_, "--promote",
                                 "--merge-functions", "-o", folder, "-j", folder == "one" ? "1" : "4"});
            QVERIFY2(run.status == 0, qPrintable(run.err));
            // The two hash functions, and the destructors of the two filters without members.
            VERIFY_CONTAINS(run.err, "folded 4 identical functions into 2");
        }
        const QStringList files = filesIn(sandbox.path("one"));
        QCOMPARE(files, (QStringList{"buffer.bc", "filter.bc", "main.bc", "message.bc", "router.bc"}));
        QStringList link = {"clang++-22", "-O2", "-o", "relay"};
        for (const QString& file : files) {
            QCOMPARE(sandbox.read("one/" + file), sandbox.read("two/" + file));
            link += "one/" + file;
        }
        sandbox.must(link);
        // What the sources print when they are built directly.
        QCOMPARE(sandbox.must({sandbox.path("relay")}).out, "33949 delivered\n");
    }

    void formFollowsTheOutputsName() {
        const Sandbox sandbox;
        for (const QString output : {"a.ll", "a.bc"})
            QCOMPARE(sandbox.pgolens({"annotate", router_, "-p", instr_, "-o", output}).status, 0);
        QVERIFY(sandbox.read("a.bc").startsWith("BC"));
        const Run run = sandbox.pgolens({"annotate", router_, "-p", instr_, "-o", "-"});
        QCOMPARE(run.out, sandbox.read("a.ll"));
        QCOMPARE(run.err, "");
        VERIFY_CONTAINS(run.out, "ProfileSummary");
    }

    void unitsWithOneBaseNameGetAFileEach() {
        const Sandbox sandbox;
        sandbox.write("ir/net/util.ll", "define void @net() { ret void }");
        sandbox.write("ir/disk/util.ll", "define void @disk() { ret void }");
        QCOMPARE(sandbox.pgolens({"annotate", "ir", "-o", "out"}).status, 0);
        VERIFY_CONTAINS(sandbox.read("out/net-util.ll"), "@net");
        VERIFY_CONTAINS(sandbox.read("out/disk-util.ll"), "@disk");
    }

    void namesAreAlwaysDifferent() {
        using Names = std::vector<std::string>;
        QCOMPARE(outputNames({"/a/x/u.c", "/b/x/u.c", "/b/v.c"}), (Names{"a-x-u", "b-x-u", "v"}));
        QCOMPARE(outputNames({"/a/u.c", "/a/u.cpp", "/a/u-2.c"}), (Names{"u", "u-3", "u-2"}));
        QCOMPARE(outputNames({"/s/a/u.c", "/s/b/u.c", "/s/a-u.c"}), (Names{"a-u", "b-u", "a-u-2"}));
    }

    void compileDatabaseGivesTheSameAnnotations() {
        const Sandbox sandbox;
        const QJsonArray command = {
            "clang++-22", "-std=c++20", "-O2", "-fno-exceptions", "-gmlt", "-fdebug-info-for-profiling",
            "-c",         "router.cpp"};
        const QJsonObject entry = {
            {"directory", example("old")}, {"file", "router.cpp"}, {"arguments", command}};
        sandbox.write("compile_commands.json", QJsonDocument(QJsonArray{entry}).toJson());
        sandbox.must({"cp", instr_, "relative.profdata"});
        const auto annotate = [&sandbox](const QString& code) {
            return sandbox.pgolens({"annotate", code, "-p", "relative.profdata", "-o", "-"}).out;
        };
        const QString text = annotate("compile_commands.json");
        QCOMPARE(IrText(text).annotations(), IrText(annotate(router_)).annotations());
        QCOMPARE(annotate("compile_commands.json"), text);
    }

    void failedUnitDoesNotStopTheOthers() {
        const Sandbox sandbox;
        sandbox.write("bad.ll", "define void @f() { jump }");
        const Run run = sandbox.pgolens({"annotate", "bad.ll", router_, "-p", instr_, "-o", "out"});
        QCOMPARE(run.status, 2);
        VERIFY_CONTAINS(run.err, "bad.ll");
        QCOMPARE(filesIn(sandbox.path("out")), QStringList{"router.bc"});
    }

    void mismatchIsAWarningUntilItIsRepaired() {
        const Sandbox sandbox;
        const QStringList command = {"annotate", example("new/ir/filter.bc"), "-p", instr_, "-o", "-"};
        const QString edited = "_ZN12_GLOBAL__N_18Redactor5applyER7Message";
        const Run stale = sandbox.pgolens(command);
        QCOMPARE(stale.status, 0);
        VERIFY_CONTAINS(stale.err,
                        "warning: filter.cpp: function control flow change detected (hash mismatch) " +
                            edited);
        QCOMPARE(IrText(stale.out).profiles(edited), QStringList());

        const Run repaired =
            sandbox.pgolens(command + QStringList{"--repair", "--baseline", example("old/ir")});
        QCOMPARE(repaired.err, "");
        VERIFY_CONTAINS(IrText(repaired.out).profiles(edited).join(';'), "branch_weights");
    }

    void saysWhatTheProfilesGave() {
        const Sandbox sandbox;
        const Run run = sandbox.pgolens({"annotate", router_, "-p", instr_, "-p", memory_, "-o", "a.ll"});
        const QStringList lines = QString(sandbox.read("a.ll")).split('\n');
        const qsizetype counted = lines.filter(QRegularExpression("^define.*!prof")).size();
        VERIFY_CONTAINS(run.err,
                        QString("wrote a.ll, with counts for %1 functions and hints for").arg(counted));
        QVERIFY2(!run.err.contains("warning"), qPrintable(run.err));

        VERIFY_CONTAINS(sandbox.pgolens({"annotate", "a.ll", "-p", instr_, "-o", "b.ll"}).err,
                        "a.ll: this IR already has a profile");
        sandbox.write("other.ll", "define void @f() { ret void }");
        const Run other =
            sandbox.pgolens({"annotate", "other.ll", "-p", instr_, "-p", memory_, "-o", "b.ll"});
        VERIFY_CONTAINS(other.err, "warning: no function got counts");
        VERIFY_CONTAINS(other.err, "warning: no allocation got a hint");
    }

    void refuses_data() {
        QTest::addColumn<QStringList>("arguments");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* name, const QStringList& arguments, const char* message) {
            QTest::newRow(name) << arguments << message;
        };
        row("many units in a file", {example("old/ir"), "-o", "out.ll"}, "the output must be a folder");
        row("many units on the output", {example("old/ir"), "-o", "-"}, "the output must be a folder");
        row("input as output", {"in.ll", "-o", "./in.ll"}, "this is an input");
        row("input's folder as output", {"in.ll", "-o", "."}, "this is an input");
        row("profile as output", {"in.ll", "-p", "samples", "-o", "samples"}, "this is an input");
        row("two kinds of counts", {"in.ll", "-p", instr_, "-p", "samples", "-o", "out.ll"},
            "cannot be loaded together");
        row("front-end profile", {"in.ll", "-p", "front", "-o", "out.ll"}, "[wrong-kind]");
        row("absent kind", {"in.ll", "-p", instr_, "--kind", "probe", "-o", "out.ll"}, "does not fit");
        row("missing profile", {"in.ll", "-p", "absent", "-o", "out.ll"}, "absent: cannot read it");
        row("nothing to repair", {"in.ll", "--repair", "-o", "out.ll"}, "no profile to repair");
        row("full disk", {"in.ll", "-o", "/dev/full"}, "No space left");
    }
    void refuses() {
        QFETCH(QStringList, arguments);
        QFETCH(QString, message);
        const Sandbox sandbox;
        sandbox.write("in.ll", "define void @f() { ret void }");
        sandbox.write("samples", "f:10:1\n 1: 10\n");
        sandbox.write("front", "f\n0\n1\n5\n");
        sandbox.write("out.ll", "earlier");
        const Run run = sandbox.pgolens(QStringList{"annotate"} + arguments);
        QCOMPARE(run.status, 2);
        VERIFY_CONTAINS(run.err, message);
        QCOMPARE(sandbox.read("out.ll"), "earlier");
        QCOMPARE(sandbox.read("in.ll"), "define void @f() { ret void }");
    }

    void snapshotHasNoIr() {
        const Sandbox sandbox;
        QCOMPARE(sandbox.pgolens({"snapshot", router_, "-o", "a.pgosnap"}).status, 0);
        const Run run = sandbox.pgolens({"annotate", "a.pgosnap", "-p", instr_, "-o", "out.ll"});
        QCOMPARE(run.status, 2);
        VERIFY_CONTAINS(run.err, "a.pgosnap: a snapshot holds facts about code, but no IR");
    }
};

QTEST_GUILESS_MAIN(AnnotateCommandTest)
#include "AnnotateCommandTest.moc"
