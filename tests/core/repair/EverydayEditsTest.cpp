#include "tests/support/Code.h"
#include "tests/support/EditedProject.h"
#include "tests/support/Findings.h"
#include "tests/support/Paths.h"
#include "tests/support/Profiles.h"

#include <QFile>
#include <QJsonArray>
#include <QJsonObject>
#include <QRegularExpression>
#include <QTest>

using namespace pgolens;
using namespace pgolens::test;

namespace {

const QByteArray newBranch = R"(APART void work(int x) {
+   if (x % 50 == 0) c();
    if (x % 10) a(); else b();
}
int main(void) { for (int i = 0; i < 1000; ++i) work(i); })";

QString countersOf(const Sandbox& box, const QString& profile) {
    return llvmText(box, {profile}, /*isSample=*/false);
}

/// Trains today's "m.c" as "short.prof", with another `loop` in place of its `usual` one.
void trainShortRun(const EditedProject& box, const char* usual, const char* loop) {
    const QByteArray today = box.read("m.c");
    box.write("m.c", QByteArray(today).replace(usual, loop));
    box.train({"m.c"}, "short.prof");
    box.write("m.c", today);
}

} // namespace

/// Edits that programmers make every day, held against what clang reads from training again.
class EverydayEditsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void clangReadsWhatTrainingAgainGives_data() {
        QTest::addColumn<QString>("source");
        QTest::addColumn<QString>("function");
        QTest::addColumn<QByteArray>("both");
        const auto row = [](const char* name, const QString& source, const QString& function,
                            const QByteArray& both) { QTest::newRow(name) << source << function << both; };
        row("a loop in a new helper", "m.c", "helper", R"(
-APART void work(int n) { for (int i = 0; i < n; i++) { if (i % 10) a(); else b(); } }
+APART void helper(int n) { for (int i = 0; i < n; i++) { if (i % 10) a(); else b(); } }
+APART void work(int n) { c(); helper(n); }
int main(void) { work(100000 + never); })");
        row("a guard that changes the IR behind it", "m.c", "work", R"(#include <stdlib.h>
APART void work(int x) {
+   if (x < 0) abort();
    if (x % 100 > 3) a(); else b();
}
int main(void) { for (int i = 0; i < 1000; ++i) work(i + never); })");
        row("a callee written out in its caller", "m.c", "work", R"(
-APART void step(int x) { if (x % 10) a(); else b(); if (x % 4 == 0) c(); }
APART void work(int n) { for (int x = 0; x < n; x++) {
-   step(x);
+   if (x % 10) a(); else b(); if (x % 4 == 0) c();
} }
int main(void) { work(1000 + never); })");
        row("swapped names", "m.c", "first", R"(
-APART void first(int x) { if (x % 10) a(); else b(); }
-APART void second(int x) { if (x > 5) c(); else d(); }
-int main(void) { for (int i = 0; i < 1000; ++i) first(i); for (int i = 0; i < 7; ++i) second(i + never); }
+APART void second(int x) { if (x % 10) a(); else b(); }
+APART void first(int x) { if (x > 5) c(); else d(); }
+int main(void) { for (int i = 0; i < 1000; ++i) second(i); for (int i = 0; i < 7; ++i) first(i + never); })");
        const QByteArray lambdas =
            R"(template <class F> APART void repeat(int n, F f) { for (int i = 0; i < n; i++) f(i); }
int main() {
+   repeat(1 + never, [](int) APART { e(); });
    repeat(10000 + never, [](int i) APART { if (i % 10) a(); else b(); });
    repeat(2 + never, [](int i) APART { if (i % 3) c(); else d(); });
})";
        row("a new lambda before a hot one", "m.cpp", "ENK3$_1", lambdas);
        row("a template for that lambda", "m.cpp", "repeatIZ4mainE3$_1", lambdas);
        row("a loop's body as a lambda", "m.cpp", "ENK3$_0", R"(
template <class F> APART void repeat(int n, F f) { for (int i = 0; i < n; i++) f(i); }
int main() {
-   for (int i = 0; i < 10000 + never; i++) {
+   repeat(10000 + never, [](int i) APART {
        if (i % 10) a(); else b();
        if (i % 4 == 0) c();
-   }
+   });
})");
        row("a function that became a template", "m.cpp", "work", R"(
-APART void work(int x) {
+template <class Number> APART void work(Number x) {
    if (x % 10) a(); else b();
}
int main() { for (long i = 0; i < 1000; ++i) work(i); })");
        row("a new enumerator that shifts the cases", "m.c", "work", R"(
-enum { A, B, C, D };
+enum { A, N, B, C, D };
APART void work(int k) { switch (k) { case A: a(); break;
    case B: b(); break; case C: c(); break; case D: d(); break; } }
volatile int kinds[4] = {A, D, C, B};
int main(void) { for (int i = 0; i < 1000; i++) work(kinds[i < 3 ? i : 3]); })");
    }
    void clangReadsWhatTrainingAgainGives() {
        QFETCH(QString, source);
        QFETCH(QString, function);
        QFETCH(QByteArray, both);
        const EditedProject box(source, both);
        box.trainBoth();
        QCOMPARE(box.repair().status, 0);
        const QString fresh = weightsIn(box.annotated("new.prof"), function);
        VERIFY_CONTAINS(fresh, ":");
        QCOMPARE(weightsIn(box.annotated("repaired.prof"), function), fresh);
    }

    void theCountsBehindASetjmpStay() {
        const EditedProject box("m.c", R"(#include <setjmp.h>
jmp_buf back; volatile int i;
APART void leap(void) { if (++i < 30000) longjmp(back, 1); }
int main(void) {
+   if (never) e();
    if (setjmp(back)) { c(); if (i % 3) d(); } leap(); return 0; })");
        box.trainBoth();
        QCOMPARE(box.repair().status, 0);
        const auto lastBranch = [&](const QString& profile) {
            return weightsIn(box.annotated(profile), "main").section(' ', -1);
        };
        QCOMPARE(lastBranch("repaired.prof"), lastBranch("new.prof"));
    }

    void aCorruptCounterDoesNotMakeItsFunctionCold() {
        const EditedProject box("m.c", "int main(void) { for (int i = 0; i < 777; i++) a(); }");
        box.trainBoth();
        box.write("old.prof", countersOf(box, "new.prof")
                                  .replace(QRegularExpression("(\na\n.*?Values:\n)777",
                                                              QRegularExpression::DotMatchesEverythingOption),
                                           "\\19223372036854775000")
                                  .toUtf8());
        QCOMPARE(box.repair().status, 0);
        QCOMPARE(weightsIn(box.annotated("repaired.prof"), "a("), "");
    }

    void copiesInTwoTargetsKeepTheirOwnCounts() {
        const Sandbox box;
        const QByteArray shared =
            "volatile int s;\n__attribute__((noinline)) static void k(int i) {\n if (i % 3) s++;\n#ifdef "
            "FAST\n"
            " if (i % 5) s += 2;\n#endif\n@ }\nint main(void) { for (int i = 0; i < N; i++) k(i); }\n";
        box.write("u.c", QByteArray(shared).replace('@', ""));
        box.train({"u.c"}, "plain.prof", {"-DN=100"});
        box.train({"u.c"}, "fast.prof", {"-DN=9000", "-DFAST"});
        writeDatabase(box, "compile_commands.json",
                      {{"clang-22", "-O2", "-c", "-DN=100", "-o", "plain.o", "u.c"},
                       {"clang-22", "-O2", "-c", "-DN=9000", "-DFAST", "-o", "fast.o", "u.c"}});
        const QString pgolens = buildPath("bin/pgolens");
        box.must({pgolens, "merge", "plain.prof", "fast.prof", "-o", "old.prof"});
        box.must({pgolens, "snapshot", ".", "--kind", "instr", "-o", "old.pgosnap"});
        box.write("u.c", QByteArray(shared).replace('@', "if (i % 11 == 0) s *= 3;"));
        box.must(
            {pgolens, "repair", ".", "-p", "old.prof", "--baseline", "old.pgosnap", "-o", "repaired.prof"});
        for (const auto& [flag, entries] : {std::pair("-UFAST", "100"), {"-DFAST", "9000"}})
            VERIFY_CONTAINS(
                weightsIn(box.must({"clang-22", "-O2", QString("-DN=") + entries, flag,
                                    "-fprofile-use=repaired.prof", "-S", "-emit-llvm", "u.c", "-o", "-"})
                              .out,
                          "k("),
                QString("[%1]").arg(entries));
    }

    void aRecordIsDeadOnlyIfItsCodeIsKnownToBeGone() {
        const Sandbox box;
        box.write(
            "tool.c",
            "volatile int s; void gone(void) { s = 2; }\nint main(int c, char** v) { if (c > 1) s = 1; }");
        box.write("test.c",
                  "volatile int t; int main(void) { for (int i = 0; i < 54321; i++) if (i % 5) t += i; }");
        box.train({"tool.c"}, "tool.prof");
        box.train({"test.c"}, "test.prof");
        writeDatabase(box, {"tool.c", "test.c"});
        const QString pgolens = buildPath("bin/pgolens");
        box.must({pgolens, "merge", "tool.prof", "test.prof", "-o", "old.prof"});
        box.must({pgolens, "snapshot", ".", "--kind", "instr", "-o", "old.pgosnap"});
        box.write("tool.c",
                  "volatile int s;\nint main(int c, char** v) { if (c > 1) s = 1; if (c > 2) s = 3; }");
        writeDatabase(box, {"tool.c"});
        const auto repaired = [&] {
            box.must({pgolens, "repair", ".", "-p", "old.prof", "--baseline", "old.pgosnap", "-o",
                      "repaired.prof"});
            return countersOf(box, "repaired.prof");
        };
        // The test program was only left out of the database.
        QCOMPARE(repaired().count("\nmain\n"), 2);
        QVERIFY(!repaired().contains("gone"));
        QVERIFY(QFile::remove(box.path("test.c")));
        QCOMPARE(repaired().count("\nmain\n"), 1);
        VERIFY_CONTAINS(weightsIn(box.must({"clang-22", "-O2", "-fprofile-use=repaired.prof", "-S",
                                            "-emit-llvm", "tool.c", "-o", "-"})
                                      .out,
                                  "main"),
                        "[1]");
    }

    void samplesFollowCodeIntoAHelperAndOutOfIt() {
        const QByteArray loop = "for (int i = 0; i < n; i++) {\n if (i % 10)\n a();\n else\n b();\n }\n";
        const auto marked = [](const char* mark, QByteArray text) {
            return mark + text.replace("\n", QByteArray("\n") + mark) + '\n';
        };
        const QByteArray whole = "void work(int n) {\n c();\n" + loop + "}";
        const QByteArray split =
            "static void helper(int n) {\n" + loop + "}\nvoid work(int n) {\n c();\n helper(n);\n}";

        const EditedProject extracted("m.c", marked("-", whole) + marked("+", split));
        extracted.write("old.prof",
                        "work:9000:10\n 1: 10 c:10\n 2.2: 1000\n 3: 1000\n 4: 900 a:900\n 6: 100 b:100\n");
        QCOMPARE(extracted.repair({"--text"}).status, 0);
        VERIFY_CONTAINS(
            QString(extracted.read("repaired.prof")),
            QRegularExpression(
                "\n 2: helper:\\d+\n(  .*\n)*  2: 1000\n  3: 900 a:900\n(  .*\n)*  5: 100 b:100\n"));

        const EditedProject inlined("m.c", marked("-", split) + marked("+", whole));
        inlined.write("old.prof", "work:9000:10\n 1: 10 c:10\n 2: helper:8000\n  1.2: 1000\n  2: 1000\n  3: "
                                  "900 a:900\n  5: 100 b:100\n");
        QCOMPARE(inlined.repair({"--text"}).status, 0);
        VERIFY_CONTAINS(QString(inlined.read("repaired.prof")),
                        QRegularExpression("\n 3: 1000\n 4: 900 a:900\n( .*\n)* 6: 100 b:100\n"));
    }

    void samplesFollowARenumberedLambda() {
        const EditedProject box("m.cpp", R"(void repeat(int, void (*)(int));
int main() {
+   repeat(1, [](int) {
+       e();
+   });
    repeat(1000, [](int i) {
        if (i % 10)
            a();
    });
})");
        box.write("old.prof", "_ZZ4mainEN3$_08__invokeEi:2000:1000\n 0: _ZZ4mainENK3$_0clEi:2000\n  1: "
                              "1000\n  2: 900 _Z1av:900\n");
        QCOMPARE(box.repair({"--text"}).status, 0);
        VERIFY_CONTAINS(QString(box.read("repaired.prof")),
                        QString(box.read("old.prof")).replace("$_0", "$_1"));
    }

    void everyOutputSaysWhatIsEstimated() {
        const EditedProject box("m.c", newBranch);
        box.trainBoth();
        const QStringList report = {"report", ".", "-p", "old.prof", "--baseline", "old.pgosnap"};
        const QJsonObject json = box.pgolens(report + QStringList{"--format", "json"}).json();
        const qint64 estimated = json["repair"]["estimated"].toInteger();
        QCOMPARE_GT(estimated, 0);
        QCOMPARE(json["functions"][0]["repair"]["estimated"].toInteger(), estimated);
        VERIFY_CONTAINS(json["summary"].toString(), "is estimated");
        QVERIFY(!json["summary"].toString().contains("100"));

        const Run run = box.repair({"--explain", "work"});
        VERIFY_CONTAINS(run.out, "is estimated");
        VERIFY_CONTAINS(run.out, QRegularExpression("900 +measured +line \\d+, calls a\n.*the same source"));
        VERIFY_CONTAINS(run.out, QRegularExpression("estimated +line \\d+, calls c\n"));
        VERIFY_CONTAINS(run.out.simplified(),
                        "rule: its branch calls a function no more often than training did");
        const QString total = box.must({"llvm-profdata-22", "show", "--detailed-summary", "repaired.prof"})
                                  .out.section("Total count: ", 1);
        QCOMPARE(json["repair"]["measured"].toInteger() + estimated, total.section('\n', 0, 0).toLongLong());

        QCOMPARE(box.pgolens(report + QStringList{"--fail-estimated-over", "0"}).status, 1);
        QCOMPARE(box.pgolens(report + QStringList{"--fail-estimated-over", "90"}).status, 0);
        const Run unknown = box.repair({"--explain", "nobody"});
        QCOMPARE(unknown.status, 2);
        VERIFY_CONTAINS(unknown.err, "nobody");
    }

    void aTopUpGivesTheNewBranchAtTheOldScale() {
        const EditedProject box("m.c", newBranch);
        box.trainBoth();
        // Another workload, in which the measured branch goes the other way.
        trainShortRun(box, "i < 1000; ++i", "i < 1000; i += 10");
        QVERIFY(!box.repair({"--top-up", "short.prof"}).out.contains("estimated"));
        const QString weights = weightsIn(box.annotated("repaired.prof"), "work");
        QVERIFY2(weights.contains("200:800") && weights.contains("100:900") && weights.startsWith("[1000]"),
                 qPrintable(weights));

        const Run stale = box.repair({"--top-up", "old.prof"});
        QCOMPARE(stale.status, 2);
        VERIFY_CONTAINS(stale.err, "old.prof: ");
        QCOMPARE(box.repair({"--top-up", "repaired.prof"}).status, 2);
    }

    void whatATopUpMissesIsNotCold() {
        const EditedProject box("m.c", newBranch);
        box.trainBoth();
        trainShortRun(box, "i = 0; i < 1000; ++i", "i = 1; i < 1000; i += 10");
        VERIFY_CONTAINS(box.repair({"--top-up", "short.prof"}).out, "is estimated");
        VERIFY_CONTAINS(weightsIn(box.annotated("repaired.prof"), "work"),
                        QRegularExpression(R"(^\[1000\] [1-9]\d?:9\d\d )"));
    }

    void aBaselineServesTheFunctionsThatItFits() {
        const EditedProject box("m.c",
                                "APART void other(int x) { if (x % 3) d(); }\n" +
                                    QByteArray(newBranch).replace("work(i);", "{ work(i); other(i); }"));
        box.trainBoth();
        const QByteArray today = box.read("m.c");
        box.write("m.c", QByteArray(today)
                             .replace("if (x % 50 == 0) c();", "")
                             .replace("d(); }\nAPART void work", "d(); if (x > 7) e(); }\nAPART void work"));
        QCOMPARE(box.pgolens({"snapshot", ".", "-o", "old.pgosnap"}).status, 0);
        box.write("m.c", today);
        const Run run = box.repair();
        QCOMPARE(run.status, 0);
        VERIFY_CONTAINS(
            run.out + run.err,
            QRegularExpression("Warning: The baseline is not the trained code in 1 function .*other"));
        VERIFY_CONTAINS(weightsIn(box.annotated("repaired.prof"), "work"), "100:900");
    }
};

QTEST_GUILESS_MAIN(EverydayEditsTest)
#include "EverydayEditsTest.moc"
