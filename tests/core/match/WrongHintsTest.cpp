#include "core/match/WrongHints.h"

#include "tests/support/Matching.h"

#include <QRegularExpression>
#include <QTest>

using namespace pgolens;
using namespace pgolens::test;

namespace {

const QByteArray source = R"(#define APART __attribute__((noinline))
volatile int sink;
APART void one(void) { sink = 1; }
APART void two(void) { sink = 2; }
APART void mostlyWrong(int x) {
    if (__builtin_expect(x % 10 == 0, 1))
        one();
    else
        two();
}
APART void nearlyRight(int x) {
    if (x % 20 == 0) [[clang::unlikely]]
        one();
    else
        two();
}
APART void right(int x) {
    if (__builtin_expect(x < 0, 0))
        one();
    else
        two();
}
APART void cases(int x) {
    switch (__builtin_expect(x % 4, 3)) {
    case 1: one(); break;
    case 3: two(); break;
    default: sink = 0;
    }
}
APART void spread(int x) {
    if (
        __builtin_expect(
            x % 2 == 0, 0))
        one();
    else
        two();
}
int main(void) {
    for (int x = 0; x < 1000; ++x)
        mostlyWrong(x), nearlyRight(x), right(x), cases(x), spread(x);
}
)";

const QByteArray samples = R"(mostlyWrong:2000:1000
 1: 1000
 2: 100 one:100
 4: 900 two:900
nearlyRight:2000:1000
 1: 1000
 2: 50 one:50
 4: 950 two:950
right:2000:1000
 1: 1000
 2: 0
 4: 1000 two:1000
cases:2000:1000
 1: 1000
 2: 250 one:250
 3: 250 two:250
 4: 500
spread:2000:1000
 3: 1000
 4: 500 one:500
 6: 500 two:500
)";

} // namespace

class WrongHintsTest : public QObject {
    Q_OBJECT

    Sandbox box;

private Q_SLOTS:
    void initTestCase() {
        box.write("a.c", source);
        box.compile("a.c", "a.bc");
        box.train({"a.c"}, "instr");
        box.write("sample", samples);
    }

    void theSetEqualsClangs_data() {
        QTest::addColumn<QString>("profile");
        QTest::addColumn<int>("tolerance");
        QTest::addColumn<int>("count");
        for (const char* profile : {"instr", "sample"})
            for (const auto& [tolerance, count] : {std::pair(0, 4), {4, 4}, {5, 3}, {60, 2}, {100, 0}})
                QTest::addRow("%s %d", profile, tolerance) << profile << tolerance << count;
    }
    void theSetEqualsClangs() {
        QFETCH(QString, profile);
        QFETCH(int, tolerance);
        const QString warnings =
            box.must({"clang-22", "-O2", "-c", "a.c", "-gline-tables-only", "-fdebug-info-for-profiling",
                      "-Wmisexpect", QString("-fdiagnostics-misexpect-tolerance=%1").arg(tolerance),
                      (profile == "instr" ? "-fprofile-use=" : "-fprofile-sample-use=") + profile})
                .err;
        QStringList theirs;
        for (const QRegularExpressionMatch& warning :
             QRegularExpression(R"(a.c:(\d+:\d+): warning.*\((\d+ / \d+)\))").globalMatch(warnings))
            theirs << warning.captured(1) + " " + warning.captured(2);

        const std::vector<WrongHint> hints =
            findWrongHints(matchFiles({box.path("a.bc")}, box.path(profile)), tolerance);
        QStringList ours;
        for (const WrongHint& hint : hints)
            ours << QString("%1:%2 %3 / %4")
                        .arg(hint.position.line)
                        .arg(hint.position.column)
                        .arg(hint.executions - hint.wrong)
                        .arg(hint.executions);
        ours.sort();
        theirs.sort();
        QCOMPARE(ours, theirs);
        QTEST(int(hints.size()), "count");
        QVERIFY(std::ranges::is_sorted(hints, std::greater(), &WrongHint::wrong));
    }
};

QTEST_GUILESS_MAIN(WrongHintsTest)
#include "WrongHintsTest.moc"
