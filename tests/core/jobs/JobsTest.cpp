#include "core/jobs/Analysis.h"
#include "core/profile/InstrSum.h"
#include "tests/support/Sandbox.h"

#include <QFile>
#include <QTest>

using namespace pgolens;
using namespace pgolens::test;

namespace {

QByteArray programWith(const QByteArray& name) {
    return QByteArray(R"(
volatile int sink;
static inline int cap(int x) { if (x > 900) sink = x; return x; }
__attribute__((noinline)) void NAME(int n) { for (int i = 0; i < n; ++i) if (cap(i) % 10 == 0) sink = i; }
int main(void) { NAME(1000); return 0; })")
        .replace("NAME", name);
}

} // namespace

/// The guards and options that an operation has, whichever command or window runs it.
class JobsTest : public QObject {
    Q_OBJECT
    Sandbox box_;

private Q_SLOTS:
    void initTestCase() {
        box_.write("a.c", programWith("before"));
        box_.compile("a.c", "old.bc");
        box_.train({"a.c"}, "old.prof");
        box_.write("a.c", programWith("after"));
        box_.compile("a.c", "new.bc");
        box_.write("broken.bc", box_.read("new.bc").left(100));
    }

    void nothingIsRepairedOntoPartOfTheCode_data() {
        QTest::addColumn<QStringList>("command");
        QTest::newRow("repair") << QStringList{"repair", "new.bc", "broken.bc", "-p", "old.prof"};
        QTest::newRow("merge") << QStringList{"merge", "--code", "new.bc", "--code", "broken.bc", "old.prof"};
        QTest::newRow("annotate") << QStringList{"annotate", "new.bc",   "broken.bc",
                                                 "-p",       "old.prof", "--repair"};
    }

    void nothingIsRepairedOntoPartOfTheCode() {
        QFETCH(QStringList, command);
        const Run run = box_.pgolens(command + QStringList{"-o", "refused"});
        QCOMPARE(run.status, 2);
        VERIFY_CONTAINS(run.err, "broken.bc");
        VERIFY_CONTAINS(run.err, "nothing was written");
        QVERIFY(!QFile::exists(box_.path("refused")));
    }

    void mergeAppliesDecisionsAndSparesTheirFile() {
        const QStringList merge = {"merge",      "old.prof",        "--code", "new.bc",
                                   "--baseline", "old.prof=old.bc", "--text"};
        VERIFY_CONTAINS(box_.pgolens(merge + QStringList{"-o", "-"}).out, "\nafter\n");
        const QByteArray project =
            R"({"pgolens": 1, "decisions": [{"kind": "instr", "record": "before", "verdict": "rejected"}]})";
        box_.write("a.pgolens", project);
        const Run run = box_.pgolens(merge + QStringList{"--decisions", "a.pgolens", "-o", "-"});
        VERIFY_CONTAINS(run.out, "\nmain\n");
        QVERIFY(!run.out.contains("\nafter\n"));
        QCOMPARE(box_.pgolens(merge + QStringList{"--decisions", "a.pgolens", "-o", "a.pgolens"}).status, 2);
        QCOMPARE(box_.read("a.pgolens"), project);
    }

    void anotherToleranceKeepsWhatTheTrialFound() {
        box_.train({"a.c"}, "other.prof", {"-fno-inline"});
        Inputs inputs = {{box_.stdPath("new.bc")}, {box_.stdPath("other.prof")}};
        Job job;
        const Analysis first = must(analyze(inputs, {}, job)).front();
        QCOMPARE(first.diagnoses.at(0).id, "pipeline-differs");
        inputs.matchOptions.misexpectTolerance = 5;
        const Analysis second = must(reanalyze(first, inputs, {}, job));
        QCOMPARE(second.match().options.misexpectTolerance, 5U);
        QCOMPARE(second.diagnoses.at(0).message, first.diagnoses.at(0).message);
    }

    void twoWarmMarksStayWarm() {
        const InstrRecord warm = {Name("f"), 1, {~std::uint64_t(1)}};
        InstrRecord sum = warm;
        QVERIFY(addRecord(sum, warm));
        QVERIFY(sum == warm);
    }
};

QTEST_GUILESS_MAIN(JobsTest)
#include "JobsTest.moc"
