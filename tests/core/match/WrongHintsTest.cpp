#include "core/match/WrongHints.h"

#include "core/jobs/HintWarnings.h"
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
APART void modest(int x) {
    if (__builtin_expect_with_probability(x % 5 < 3, 1, 0.8))
        one();
    else
        two();
}
static void step(int x) {
    if (__builtin_expect(x % 8 == 0, 0))
        one();
}
APART void twice(int x) {
    step(x);
    step(x * 2);
    step(x * 2 + 1);
}
int main(void) {
    for (int x = 0; x < 1000; ++x)
        mostlyWrong(x), nearlyRight(x), right(x), cases(x), spread(x), modest(x), twice(x);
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
modest:2000:1000
 1: 1000
 2: 600 one:600
 4: 400 two:400
twice:9000:1000
 1: step:3000
  1: 1000
  2: 125 one:125
 2: step:3000
  1: 1000
  2: 250 one:250
 3: step:3000
  1: 1000
  2: 0
)";

/// The right and all executions of each place's wrong copies, by "line:column".
using Hints = QMap<QString, std::pair<quint64, quint64>>;

Hints byPlace(llvm::ArrayRef<WrongHint> hints) {
    Hints places;
    for (const WrongHint& hint : hints)
        places[QString("%1:%2").arg(hint.position.line).arg(hint.position.column)] = {
            hint.executions - hint.wrong, hint.executions};
    return places;
}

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
            for (const auto& [tolerance, count] :
                 {std::pair(0, 6), {4, 6}, {5, 5}, {20, 5}, {60, 2}, {100, 0}})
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
        Hints theirs;
        for (const QRegularExpressionMatch& warning :
             QRegularExpression(R"(a.c:(\d+:\d+): warning.*\((\d+) / (\d+)\))").globalMatch(warnings)) {
            theirs[warning.captured(1)].first += warning.captured(2).toULongLong();
            theirs[warning.captured(1)].second += warning.captured(3).toULongLong();
        }

        // The first row fills the cache, and the others read it.
        Job job;
        const Match match = matchFiles({box.path("a.bc")}, box.path(profile));
        const std::vector<WrongHint> hints =
            findWrongHints(match, tolerance, must(loadHintWarnings(match, {}, job)));
        QCOMPARE(byPlace(hints), theirs);
        QTEST(int(hints.size()), "count");
        QVERIFY(std::ranges::is_sorted(hints, std::greater(), &WrongHint::wrong));
        QVERIFY(std::ranges::none_of(hints, &WrongHint::isEstimated));
    }

    void anotherProfileDoesNotGetTheCachedWarnings() {
        Job job;
        for (const auto& [profile, count] :
             {std::pair(samples, 7U), {samples.left(samples.indexOf("nearlyRight")), 1U}}) {
            const Match match = matchFiles({box.path("a.bc")}, box.write("changing", profile));
            QCOMPARE(must(loadHintWarnings(match, {}, job)).warnings.size(), count);
        }
    }

    void aSnapshotGetsAnEstimate() {
        QCOMPARE(box.pgolens({"snapshot", "a.bc", "-o", "a.pgosnap"}).status, 0);
        Job job;
        const Match saved = matchFiles({box.path("a.pgosnap")}, box.path("sample"));
        const Match given = matchFiles({box.path("a.bc")}, box.path("sample"));
        const std::vector<WrongHint> hints = findWrongHints(saved, 0, must(loadHintWarnings(saved, {}, job)));
        QVERIFY(std::ranges::all_of(hints, &WrongHint::isEstimated));
        QCOMPARE(byPlace(hints).keys(),
                 byPlace(findWrongHints(given, 0, must(loadHintWarnings(given, {}, job)))).keys());
    }
};

QTEST_GUILESS_MAIN(WrongHintsTest)
#include "WrongHintsTest.moc"
