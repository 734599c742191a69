#include "tests/support/Code.h"
#include "tests/support/IrText.h"

#include <QDir>
#include <QJsonArray>
#include <QStandardPaths>
#include <QTest>

using namespace pgolens::test;

namespace {

// `step` goes one way in each of its callers, which only counts after inlining can tell.
constexpr auto library = R"(#include <string.h>
volatile int sink, never;
void (*volatile hook)(int);
char buffer[64];
void note(int x);
static inline void step(int x) { if (x > 5000) note(x); else sink ^= x; }
__attribute__((noinline)) void low(int n) {
#ifdef EDITED
    if (__builtin_expect(never, 0)) __builtin_trap();
#endif
    for (int i = 0; i < n; ++i) { step(sink & 1023); if (i % 7 == 0) hook(i); }
    memset(buffer, 1, n % 50);
}
__attribute__((noinline)) void high(int n) { for (int i = 0; i < n; ++i) step(sink | 8192); }
)";

constexpr auto program = R"(extern volatile int sink;
extern void (*volatile hook)(int);
void low(int), high(int);
void note(int x) { if (x & 4) sink += 3; }
int main(void) { hook = note; for (int i = 0; i < 100; ++i) { low(90 + i); high(40); } return 0; }
)";

} // namespace

class CsLayerTest : public QObject {
    Q_OBJECT
    Sandbox box_;
    const QStringList thin_ = {"-flto=thin"};
    const QStringList edited_ = {"-DEDITED"};

    /// Builds in a folder of its own, where a ThinLTO link leaves its temporaries.
    Run build(const QString& folder, const QStringList& flags, const QString& clang = "clang-22") const {
        QDir(box_.path(folder)).removeRecursively();
        QDir(box_.path()).mkdir(folder);
        Run run;
        QStringList link = QStringList{clang, "-O2", "-o", folder + "/program"} + flags;
        for (const QString unit : {"lib", "main"}) {
            link << folder + '/' + unit + ".o";
            run.err += box_.must(QStringList{clang, "-O2", "-c", unit + ".c", "-o", link.last()} + flags).err;
        }
        if (flags.contains(thin_.front()))
            link << "-fuse-ld=lld" << "-Wl,--save-temps";
        run.err += box_.must(link).err;
        return run;
    }

    /// Gives NAME.json, NAME.prof with both layers, and the folder NAME of the second training's build.
    void train(const QString& name, const QStringList& flags, const QString& version = "22") const {
        const QString clang = "clang-" + version;
        const auto run = [&](const QString& flag, const QStringList& earlier) {
            build(name, flags + earlier << flag, clang);
            box_.must({box_.path(name + "/program")}, {"LLVM_PROFILE_FILE=run.profraw"});
        };
        run("-fprofile-generate", {});
        box_.must({"llvm-profdata-" + version, "merge", "run.profraw", "-o", "first.prof"});
        run("-fcs-profile-generate", {"-fprofile-use=first.prof"});
        box_.must({"llvm-profdata-" + version, "merge", "run.profraw", "first.prof", "-o", name + ".prof"});
        const QStringList compile = QStringList{clang, "-O2", "-c"} + flags;
        writeDatabase(box_, name + ".json",
                      {compile + QStringList("lib.c"), compile + QStringList("main.c")});
    }

    QJsonObject csReport(const QStringList& arguments) const {
        return box_.pgolens(QStringList{"report", "--format", "json"} + arguments)
            .json()["cs_layer"]
            .toObject();
    }

    static QStringList functionsIn(const QJsonObject& report, const QString& state) {
        QStringList names;
        for (const QJsonValue& function : report["functions"].toArray())
            if (function["state"].toString() == state)
                names << function["name"].toString();
        names.sort();
        return names;
    }

    /// What the optimiser ends up with, and then its warnings.
    QStringList weightsWith(const QString& profile, const QString& clang = "clang-22") const {
        const Run run = box_.must(
            {clang, "-O2", "-DEDITED", "-fprofile-use=" + profile, "-S", "-emit-llvm", "-o", "-", "lib.c"});
        return IrText(run.out).profiles("low") + IrText(run.out).profiles("high") << run.err;
    }

    QString csRecordsOf(const QString& profile) const {
        return box_.must({"llvm-profdata-22", "show", "--showcs", "--counts", "--function=low", profile}).out;
    }

private Q_SLOTS:
    void initTestCase() {
        box_.write("lib.c", library);
        box_.write("main.c", program);
        train("old", {});
        train("new", edited_);
        train("old-thin", thin_);
    }

    void aFreshLayerMatchesAndAStaleOneIsClangs() {
        QCOMPARE(matchedShare(box_, {"old.json", "-p", "old.prof", "--kind", "cs-instr"}), 1);
        QCOMPARE(box_.pgolens({"report", "old.json", "-p", "old.prof", "--fail-under", "100"}).status, 0);
        QCOMPARE(csReport({"old.json", "-p", "old.prof"})["diagnoses"].toArray().size(), 0);
        QCOMPARE(functionsIn(csReport({"new.json", "-p", "old.prof"}), "stale"), QStringList("low"));
        // One warning for each layer.
        QCOMPARE(weightsWith("old.prof").last().count("(hash mismatch) low "), 2);
        QCOMPARE(weightsWith("old.prof").last().count("(hash mismatch)"), 2);
    }

    void theGateHoldsForTheCsLayerToo() {
        QCOMPARE(box_.pgolens({"merge", "--kind", "instr", "new.prof", "-o", "first"}).status, 0);
        QCOMPARE(box_.pgolens({"merge", "--kind", "cs-instr", "old.prof", "-o", "second"}).status, 0);
        box_.must({"llvm-profdata-22", "merge", "first", "second", "-o", "mixed.prof"});
        const QStringList report = {"report", "new.json", "-p", "mixed.prof", "--fail-under", "90"};
        const Run run = box_.pgolens(report);
        QCOMPARE(run.status, 1);
        VERIFY_CONTAINS(run.err, "in the CS layer");
        QCOMPARE(box_.pgolens(report + QStringList{"--kind", "instr"}).status, 0);
    }

    void repairGivesTheWeightsOfAFreshProfile() {
        QCOMPARE(
            box_.pgolens({"snapshot", "old.json", "--kind", "instr", "-p", "old.prof", "-o", "old.pgosnap"})
                .err,
            "");
        QCOMPARE(box_.pgolens({"repair", "new.json", "-p", "old.prof", "--baseline", "old.pgosnap", "-o",
                               "out", "--snapshot-out", "new.pgosnap"})
                     .status,
                 0);
        QCOMPARE(weightsWith("out"), weightsWith("new.prof"));
        QCOMPARE(build("use", edited_ + QStringList{"-Werror", "-fprofile-use=out"}).err, "");
        QCOMPARE(matchedShare(box_, {"new.pgosnap", "-p", "out", "--kind", "cs-instr"}), 1);
        VERIFY_CONTAINS(csReport({"new.pgosnap", "-p", "old.prof"})["not_matchable"].toString(),
                        "another first layer");
    }

    void whatCannotBeRepairedIsDropped() {
        const Run run = box_.pgolens({"repair", "new.json", "-p", "old.prof", "-o", "out"});
        VERIFY_CONTAINS(run.out, "Of the CS layer, 1 record would mismatch");
        QCOMPARE(build("use", edited_ + QStringList{"-Werror", "-fprofile-use=out"}).err, "");
        QVERIFY(functionsIn(csReport({"new.json", "-p", "out"}), "matched").contains("high"));
    }

    void anOlderCompilersLayerIsRepaired() {
        if (QStandardPaths::findExecutable("clang-16").isEmpty())
            QSKIP("clang-16 is not installed");
        train("old16", {}, "16");
        train("new16", edited_, "16");
        QCOMPARE(box_.pgolens({"repair", "new16.json", "-p", "old16.prof", "--baseline", "old16.json", "-o",
                               "out"})
                     .status,
                 0);
        QCOMPARE(weightsWith("out", "clang-16"), weightsWith("new16.prof", "clang-16"));
    }

    void anUncheckedLayerIsNotSaidToFit() {
        box_.compile("lib.c", "lib.bc");
        VERIFY_CONTAINS(csReport({"lib.bc", "-p", "old.prof"})["summary"].toString(), "not checked");
        VERIFY_CONTAINS(csReport({"old-thin.json", "-p", "old-thin.prof"})["not_matchable"].toString(),
                        "--save-temps");
        const Run run =
            box_.pgolens({"report", "old-thin.json", "-p", "old-thin.prof", "--fail-under", "100"});
        QCOMPARE(run.status, 0);
        VERIFY_CONTAINS(run.err, "does not cover its CS layer");
        QCOMPARE(
            box_.pgolens({"report", "old-thin.json", "-p", "old-thin.prof", "--kind", "cs-instr"}).status, 2);
        VERIFY_CONTAINS(box_.pgolens({"repair", "old-thin.json", "-p", "old-thin.prof", "-o", "out"}).out,
                        "is kept");
        QCOMPARE(csRecordsOf("out"), csRecordsOf("old-thin.prof"));
    }

    void underThinLtoTheLinksTemporariesAreTheCode() {
        QCOMPARE(matchedShare(box_, {"old-thin", "-p", "old-thin.prof"}), 1);
        QCOMPARE(box_.pgolens({"snapshot", "old-thin.json", "old-thin", "-p", "old-thin.prof", "-o",
                               "thin.pgosnap"})
                     .err,
                 "");
        train("new-thin", thin_ + edited_);
        const QStringList use = thin_ + edited_ + QStringList{"-Werror", "-fprofile-use=out"};
        QStringList repair = {"repair",       "-p", "old-thin.prof", "--baseline",
                              "thin.pgosnap", "-o", "out",           "new-thin.json"};
        VERIFY_CONTAINS(box_.pgolens(repair + QStringList("old-thin")).err, "another first layer");
        VERIFY_CONTAINS(box_.pgolens(repair).out, "The CS layer is dropped");
        QCOMPARE(build("use", use).err, "");
        QCOMPARE(box_.pgolens(repair << "use").status, 0);
        QCOMPARE(build("use", use).err, "");
        QCOMPARE(csRecordsOf("out"), csRecordsOf("new-thin.prof"));
    }
};

QTEST_GUILESS_MAIN(CsLayerTest)
#include "CsLayerTest.moc"
