#include "core/support/Format.h"
#include "tests/support/Code.h"
#include "tests/support/Paths.h"
#include "tests/support/Profiles.h"
#include "tests/support/Sandbox.h"

#include <QDir>
#include <QRegularExpression>
#include <QTest>

using namespace pgolens;
using namespace pgolens::test;

namespace {

/// A profile saves most of `work`: it turns the indirect call into a test, and inlines its target.
QByteArray program(const QByteArray& newCode = {}) {
    return R"(#include <stdio.h>
#include <stdlib.h>
#include "rounds.h"
static unsigned twice(unsigned x, int a, int b, int c, int d) { return 2 * x + a * b + c * d; }
unsigned (*volatile operation)(unsigned, int, int, int, int) = twice;
__attribute__((noinline)) static unsigned work(unsigned count) {
    unsigned sum = 0;
    )" + newCode +
           R"(
    for (unsigned i = 0; i < count; i++)
        sum += operation(i, 1, 2, 3, 4);
    return sum;
}
__attribute__((noinline)) unsigned untouched(unsigned count) {
    for (volatile unsigned i = 0; i < count; i++) {}
    return count;
}
int main(int argc, char** argv) { printf("%u\n", work(ROUNDS * atoi(argv[1])) + untouched(1000)); }
)";
}

/// Two checkouts whose databases name the source by its whole path, as CMake's do.
void layOut(const Sandbox& box, const QByteArray& oldSource, const QByteArray& newSource) {
    for (const auto& [folder, source] :
         {std::pair<QString, QByteArray>("old", oldSource), {"new", newSource}}) {
        box.write(folder + "/rounds.h", "#define ROUNDS 1000\n");
        const QString file = box.write(folder + "/app.c", source);
        box.write(folder + "/compile_commands.json",
                  QString(R"([{"directory": "%1", "file": "%2", "command": "clang-22 -O2 -c %2 -o app.o"}])")
                      .arg(box.path(folder), file)
                      .toUtf8());
    }
}

Run score(const Sandbox& box, const QStringList& options) {
    return box.run(QStringList{buildPath("bin/pgolens-bench"), "score", "old", "new", "--work", "work"} +
                   options);
}

/// The number in a column of the table's row that starts with `head`; NaN if there is none.
double cell(const QString& table, const QString& head, int column) {
    const qsizetype start = table.indexOf("| " + head + " |");
    bool isNumber = false;
    const double value = table.mid(start + head.size() + 4)
                             .section('|', column, column)
                             .remove(QRegularExpression("[,%]"))
                             .toDouble(&isNumber);
    return start >= 0 && isNumber ? value : qQNaN();
}

/// The most samples that any place of a function has, in each of its instances.
std::uint64_t samplesOf(llvm::ArrayRef<SampleRecord> records, llvm::StringRef function) {
    std::uint64_t sum = 0;
    for (const SampleRecord& record : records) {
        if (record.function.name.text() == function && !record.body.empty())
            sum += std::ranges::max(record.body, {}, &BodySample::count).count;
        sum += samplesOf(record.inlinees, function);
    }
    return sum;
}

} // namespace

class ScoreTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void givesTheShareOfTheGain() {
        const Sandbox box;
        layOut(box, program(), program("if (count == 7) puts(\"seven\");"));
        const QStringList options = {"--kind", "instr", "--run", "500"};
        const Run first = score(box, options);
        QVERIFY2(first.status == 0, qPrintable(first.err));
        QCOMPARE(cell(first.out, "instr | fresh", 1), 1.0);
        QVERIFY2(cell(first.out, "instr | stale", 1) < 0.1, qPrintable(first.out));
        QVERIFY2(cell(first.out, "instr | repaired", 1) > 0.9, qPrintable(first.out));

        // A build by hand runs as many instructions, but for those that depend on the length of its path.
        box.must({"clang-22", "-O2", "-no-pie", "-fprofile-use=work/instr/fresh1", "-o", "by-hand", "-mllvm",
                  "-static-func-full-module-prefix=false", "new/app.c"});
        const QString log = box.must({"valgrind", "--tool=lackey", "./by-hand", "500"}).err;
        const double counted =
            QRegularExpression("guest instrs: +([\\d,]+)").match(log).captured(1).remove(',').toDouble();
        QVERIFY2(std::abs(cell(first.out, "instr | fresh", 0) / counted - 1) < 0.01,
                 qPrintable(first.out + log));

        const auto steps = [&] { return QDir(box.path("work/steps")).entryList(); };
        const QStringList kept = steps();
        const Run again = score(box, options + QStringList{"--no-repair"});
        QCOMPARE(steps(), kept);
        const QString costs = again.out.section("costs the stale build", 1);
        VERIFY_CONTAINS(costs, QRegularExpression("\\d  (work|twice)\n"));
        QVERIFY2(!costs.contains("untouched"), qPrintable(costs));

        box.write("new/rounds.h", "#define ROUNDS 2000\n");
        const Run edited = score(box, options + QStringList{"--no-repair"});
        QVERIFY2(cell(edited.out, "instr | fresh", 0) > 1.9 * cell(first.out, "instr | fresh", 0),
                 qPrintable(edited.out + edited.err));
    }

    void trainsUnderTodaysFileNames() {
        const Sandbox box;
        layOut(box, program(), program());
        const Run run = score(box, {"--kind", "instr", "--run", "100", "--no-repair"});
        QVERIFY2(cell(run.out, "instr | stale", 1) == 1.0, qPrintable(run.out + run.err));
    }

    void refusesBuildsThatDisagree() {
        const Sandbox box;
        layOut(box, program(), program("\n#ifdef __LLVM_INSTR_PROFILE_USE\nsum = 1;\n#endif"));
        const Run run = score(box, {"--kind", "instr", "--run", "1", "--no-repair"});
        QCOMPARE(run.status, 2);
        VERIFY_CONTAINS(run.err, "prints another answer");
    }

    void samplesInProportion_data() {
        QTest::addColumn<QString>("kind");
        for (const char* kind : {"lines", "probes", "contexts"})
            QTest::newRow(kind) << kind;
    }

    /// The program fails if the sampler takes one of its branches the wrong way.
    void samplesInProportion() {
        if (!QFileInfo::exists(buildPath("bin/pgolens-sampler.so")))
            QSKIP("the sampler is only for x86-64");
        QFETCH(QString, kind);
        const QByteArray source = R"(#include <stdio.h>
#include <string.h>
volatile long sink;
char text[] = "abc";
#define BODY { if (x < y) sink += 1; if ((unsigned)x > (unsigned)y) sink += 2; if (x == y) sink += 4; \
               if (x & 1) sink += strlen(text); }
__attribute__((noinline)) void often(int x, int y) BODY
__attribute__((noinline)) void seldom(int x, int y) BODY
void (*volatile indirect)(int, int) = seldom;
int main(void) {
    for (int i = 0; i < 500000; i++) {
        often(-2, 1), often(1, 1), often(2, 1), often(-2, 1), often(1, 1), often(2, 1);
        often(-2, 1), often(1, 1), often(2, 1), indirect(-2, 1), indirect(1, 1), indirect(2, 1);
    }
    printf("%ld\n", sink);
    return sink != 500000L * 4 * (3 + 7 + 2);
})";
        const Sandbox box;
        layOut(box, source, source);
        const Run run =
            score(box, {"--kind", kind, "--trainings", "2", "--period", "50", "--no-repair", "--quick"});
        QVERIFY2(run.status == 0, qPrintable(run.err));
        const std::shared_ptr<const Profile> profile = readProfile(box.path("work/" + kind + "/fresh1"));
        QCOMPARE(profile->sample->isProbeBased, kind != "lines");
        QCOMPARE(profile->kinds().front() == ProfileKind::Cs, kind == "contexts");
        const double ratio = shareOf(samplesOf(profile->sample->records, "often"),
                                     samplesOf(profile->sample->records, "seldom"));
        QVERIFY2(ratio > 2 && ratio < 4.5, qPrintable(QString::number(ratio)));
        QVERIFY(box.read("work/" + kind + "/fresh1") != box.read("work/" + kind + "/fresh2"));
        QVERIFY2(cell(run.out, kind + ", fresh 2", 0) < 15, qPrintable(run.out));
    }

    void weighsDisagreementByExecutions() {
        const Sandbox box;
        box.write("app.c", R"(int atoi(const char*);
volatile int sink;
__attribute__((noinline)) void low(void) { sink = 1; }
__attribute__((noinline)) void pick(int x, int limit) {
    if (x % 10 < limit)
        low();
}
int main(int argc, char** argv) {
    int limit = atoi(argv[1]), i = 0;
    do pick(i, limit); while (++i < 10000);
})");
        writeDatabase(box, "compile_commands.json", {{"clang-22", "-O2", "-c", "app.c"}});
        box.must({"clang-22", "-O2", "-fprofile-generate", "app.c", "-o", "app"});
        for (const QString limit : {"0", "3", "9"})
            box.must({"./app", limit}, {"LLVM_PROFILE_FILE=" + limit});
        const QString table = box.must({buildPath("bin/pgolens-bench"), "disagreement", ".", "--fresh", "9",
                                        "-p", "9", "3", "0"})
                                  .out;
        for (int column = 0; column < 4; ++column)
            QCOMPARE(cell(table, "9", column), 0.0);
        // Of 20,000 branches, half are the loop's. Of the others, 90% should be taken.
        QCOMPARE(cell(table, "3", 0), 30.0);
        QCOMPARE(cell(table, "0", 0), 45.0);
        QCOMPARE(cell(table, "3", 2), 0.0);
        QVERIFY2(cell(table, "0", 2) > 10 && cell(table, "0", 2) == cell(table, "0", 1), qPrintable(table));
        VERIFY_CONTAINS(table, QRegularExpression("45.00%  app.c:5:\\d+, block 0 of pick: .* takes 90.0%"));
        VERIFY_CONTAINS(table, "low: block 0 at app.c:3");
    }
};

QTEST_GUILESS_MAIN(ScoreTest)
#include "ScoreTest.moc"
