#include "tests/support/Code.h"
#include "tests/support/IrText.h"

#include <QRegularExpression>
#include <QStandardPaths>
#include <QTest>

using namespace pgolens::test;

namespace {

constexpr auto throwingProgram = R"(volatile int sink;
struct Guard { ~Guard() { sink = sink + 1; } };
struct Shape { virtual int sides() const { return 0; } };
struct Square : Shape { int sides() const override { return 4; } };
__attribute__((noinline)) void check(int x) { if (x % 10 == 0) throw x; }
__attribute__((noinline)) int attempt(const Shape& shape, int x) {
    try {
        Guard guard;
        check(x);
        if (x % 3 == 0) check(x + shape.sides());
    } catch (int) { return 1; }
    return 0;
}
int main() {
    Shape shape; Square square;
    for (int i = 0; i < 500; ++i) sink = attempt(i % 4 ? square : shape, i);
}
)";

} // namespace

class OtherCompilersTest : public QObject {
    Q_OBJECT
    Sandbox box_;
    QString version_;

    QStringList clang(const QStringList& arguments) const {
        const QString driver = arguments.last().endsWith(".cpp") ? "clang++-" : "clang-";
        return QStringList{driver + version_, "-O2", "-gline-tables-only", "-fdebug-info-for-profiling"} +
               arguments;
    }

    void index(const QString& input, const QString& output) const {
        box_.must({"llvm-profdata-" + version_, "merge", input, "-o", output});
    }

    void train(const QStringList& arguments, const QString& profile) const {
        box_.must(clang(QStringList{"-fprofile-generate", "-o", "program"} + arguments));
        box_.must({box_.path("program")}, {"LLVM_PROFILE_FILE=run.profraw"});
        index("run.profraw", profile);
    }

    /// The profile metadata that the compiler gives the function that was edited, and then its warnings.
    QStringList weightsWith(const QString& profile) const {
        const Run run =
            box_.must(clang({"-DEDITED", "-fprofile-use=" + profile, "-S", "-emit-llvm", "-o", "-", "a.c"}));
        return IrText(run.out).profiles("classify") << run.err;
    }

private Q_SLOTS:
    void initTestCase_data() {
        QTest::addColumn<QString>("version");
        for (const char* version : {"14", "16", "19"})
            QTest::newRow(version) << version;
    }

    void initTestCase() {
        box_.write("a.c", branchyProgram());
        box_.write("b.cpp", throwingProgram);
    }

    void init() {
        QFETCH_GLOBAL(QString, version);
        version_ = version;
        if (QStandardPaths::findExecutable("clang-" + version).isEmpty())
            QSKIP("this release of clang is not installed");
        writeDatabase(box_, "old.json", {clang({"-c", "a.c"})});
        writeDatabase(box_, "new.json", {clang({"-DEDITED", "-c", "a.c"})});
    }

    void countersAreReadInTheCompilersOrder() {
        train({"b.cpp"}, "b.profdata");
        writeDatabase(box_, "b.json", {clang({"-c", "b.cpp"})});
        QCOMPARE(matchedShare(box_, {"b.json", "-p", "b.profdata"}), 1);

        QMap<QString, QList<int>> counts;
        const Run run = box_.pgolens({"report", "b.json", "-p", "b.profdata", "--format", "json"});
        for (const QJsonValue function : run.json()["functions"].toArray())
            for (const QJsonValue site : function["sites"].toArray())
                for (const QJsonValue target : site["targets"].toArray())
                    if (site["kind"] == "indirect-call")
                        counts[function["name"].toString()] << target["count"].toInt();
        // Multiples of 3 but not of 10 below 500, by whether 4 divides them.
        QCOMPARE(counts["_Z7attemptRK5Shapei"], QList<int>({117, 33}));
    }

    void repairGivesTheWeightsOfAFreshProfile() {
        train({"a.c"}, "old.profdata");
        train({"-DEDITED", "a.c"}, "new.profdata");
        QCOMPARE(matchedShare(box_, {"old.json", "-p", "old.profdata"}), 1);
        QVERIFY(matchedShare(box_, {"new.json", "-p", "old.profdata"}) < 0.9);

        QCOMPARE(box_.pgolens({"snapshot", "old.json", "--kind", "instr", "-o", "old.pgosnap"}).err, "");
        const QStringList repair = {"repair",     "new.json",    "-p", "old.profdata",
                                    "--baseline", "old.pgosnap", "-o", "out"};
        QCOMPARE(box_.pgolens(repair + QStringList("--text")).status, 0);
        index("out", "repaired.profdata");
        const QStringList fresh = weightsWith("new.profdata");
        QVERIFY(fresh.size() > 6);
        QCOMPARE(weightsWith("repaired.profdata"), fresh);
        QCOMPARE(box_.pgolens(repair).status, 0);
        QCOMPARE(weightsWith("out"), fresh);
        // The magic number and the version are those that the compiler's own tool writes.
        QCOMPARE(box_.read("out").left(16), box_.read("new.profdata").left(16));
    }

    void aNewerIndexFailsTheGateUntilItIsConverted() {
        train({"-DEDITED", "a.c"}, "new.profdata");
        box_.must({"llvm-profdata-22", "merge", "new.profdata", "-o", "newer.profdata"});
        QVERIFY(box_.run(clang({"-fprofile-use=newer.profdata", "-c", "a.c"})).status != 0);
        const Run run = box_.pgolens({"report", "new.json", "-p", "newer.profdata", "--fail-under", "1"});
        QCOMPARE(run.status, 1);
        VERIFY_CONTAINS(run.out, "[format-version]");
        const QString advised = QRegularExpression(R"(--profile-version\s+(\d+))").match(run.out).captured(1);
        QCOMPARE(box_.pgolens({"merge", "newer.profdata", "--profile-version", advised, "-o", "out"}).status,
                 0);
        QCOMPARE(box_.pgolens({"report", "new.json", "-p", "out", "--fail-under", "100"}).status, 0);
        QCOMPARE(weightsWith("out"), weightsWith("new.profdata"));
    }

    void anotherOrderOfCountersHasToBeNamed() {
        train({"-mllvm", "-pgo-instrument-entry", "a.c"}, "entry.profdata");
        const Run run = box_.pgolens({"report", "old.json", "-p", "entry.profdata"});
        QCOMPARE(run.status, 2);
        VERIFY_CONTAINS(run.err, "clang " + version_ + "'s counters");
        QCOMPARE(matchedShare(box_, {"old.json", "-p", "entry.profdata", "--mllvm=-pgo-instrument-entry"}),
                 1);
    }

    void bareIrIsNotRepaired() {
        train({"a.c"}, "old.profdata");
        box_.must(clang({"-c", "-emit-llvm", "-Xclang", "-disable-llvm-passes", "a.c"}));
        const Run run = box_.pgolens({"repair", "a.bc", "-p", "old.profdata", "--text", "-o", "none"});
        QCOMPARE(run.status, 2);
        VERIFY_CONTAINS(run.err, "clang " + version_);
        VERIFY_CONTAINS(run.err, "give the compile database");
    }

    void samplesMatch() {
        box_.write("lines.prof", "main:30:1\n 2: 10 classify:10\nclassify:10:10\n 4: 10\n");
        QCOMPARE(matchedShare(box_, {"old.json", "-p", "lines.prof"}), 1);

        const QString ir =
            box_.must(clang({"-fpseudo-probe-for-profiling", "-S", "-emit-llvm", "-o", "-", "a.c"})).out;
        const QString checksum = QRegularExpression(R"(i64 (\d+), !"interpret")").match(ir).captured(1);
        box_.write("probes.prof", "interpret:10:10\n 1: 10\n !CFGChecksum: " + checksum.toUtf8() + "\n");
        QCOMPARE(matchedShare(box_, {"old.json", "-p", "probes.prof"}), 1);
    }
};

QTEST_GUILESS_MAIN(OtherCompilersTest)
#include "OtherCompilersTest.moc"
