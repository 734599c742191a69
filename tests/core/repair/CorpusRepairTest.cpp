#include "tests/support/ContextIds.h"
#include "tests/support/Paths.h"
#include "tests/support/Sandbox.h"

#include <QJsonArray>
#include <QTest>

using namespace pgolens;
using namespace pgolens::test;

/// Holds the repair of real drift against clang and against the profiles of new training runs.
class CorpusRepairTest : public QObject {
    Q_OBJECT

    Sandbox box;

    void repair(const QString& name, const QString& profile, const QString& trained, const QString& output) {
        box.must({buildPath("bin/pgolens"), "repair", corpusPath(name, "new/ir"), "-p", profile, "--baseline",
                  corpusPath(name, trained + "/ir"), "-o", output});
    }

    /// What clang says about some units of boost. It stops before it generates code.
    QString boostMessages(const QStringList& flags) {
        QString messages;
        for (const char* unit : {"containers", "graphs", "json", "shapes"})
            messages +=
                box.must(QStringList{"clang-22", "-O2", "-fPIE", "-c", "-emit-llvm", "-o", "/dev/null",
                                     corpusPath("boost", QString("new/ir/%1.bc").arg(unit))} +
                         flags)
                    .err;
        return messages;
    }

private Q_SLOTS:
    void initTestCase() { SKIP_WITHOUT_SHARED_DATA(); }

    void countersComeCloseToNewTraining_data() {
        QTest::addColumn<double>("leastOverlap");
        QTest::newRow("boost") << 85.0;
        QTest::newRow("duktape") << 95.0;
    }
    void countersComeCloseToNewTraining() {
        QFETCH(double, leastOverlap);
        const QString name = QTest::currentDataTag();
        repair(name, corpusPath(name, "old/instr.profdata"), "old", "repaired");
        const QString overlap =
            box.must({"llvm-profdata-22", "overlap", "repaired", corpusPath(name, "new/instr.profdata")}).out;
        QCOMPARE_GE(overlap.section("Edge profile overlap: ", 1).section('%', 0, 0).toDouble(), leastOverlap);
        const Run loaded = box.pgolens({"annotate", corpusPath(name, "new/ir"), "-p", "repaired", "-o",
                                        "annotated", "--mllvm=-no-pgo-warn-mismatch-comdat-weak=false"});
        QCOMPARE(loaded.status, 0);
        QVERIFY2(!loaded.err.contains("warning"), qPrintable(loaded.err));
    }

    void estimatedSamplesDoNotSwampTheMeasuredOnes_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("profile");
        for (const char* name : {"boost", "duktape"})
            for (const char* profile : {"sample.prof", "probe.prof", "cs.prof"})
                QTest::addRow("%s %s", name, profile) << name << profile;
    }
    void estimatedSamplesDoNotSwampTheMeasuredOnes() {
        QFETCH(QString, name);
        QFETCH(QString, profile);
        // Most of either program is untouched, so most of its weight must stay what training counted.
        box.must({buildPath("bin/pgolens"), "report", corpusPath(name, "new/ir"), "-p",
                  corpusPath(name, "old/" + profile), "--baseline", corpusPath(name, "old/ir"),
                  "--fail-estimated-over", "50"});
    }

    void clangMatchesMostAllocationContextsAgain() {
        repair("boost", corpusPath("boost", "old/memprof.profdata"), "old", "repaired");
        const auto idsWith = [this](const QString& profile) {
            return contextIdsIn(
                boostMessages(printsMemProfMatches + QStringList{"-fmemory-profile-use=" + profile}));
        };
        const QSet<QString> fresh = idsWith(corpusPath("boost", "new/memprof.profdata"));
        const QSet<QString> repaired = idsWith("repaired");
        // The fresh profile also has contexts that clang does not match.
        QSet<QString> invented = repaired;
        const Run listing =
            box.pgolens({"report", "-p", corpusPath("boost", "new/memprof.profdata"), "--format", "json"});
        for (const QJsonValue context : listing.json().value("allocations").toArray())
            invented.remove(context["id"].toString());
        qInfo("%lld contexts: %lld as with the fresh profile, and %lld that it lacks", repaired.size(),
              (repaired & fresh).size(), invented.size());
        QCOMPARE(fresh.size(), 100);
        QCOMPARE_GE((repaired & fresh).size(), 90);
        QCOMPARE_LE(invented.size() * 20, repaired.size());
    }

    void aProfileOfTodaysCodeStaysAsItIs_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("profile");
        for (const char* name : {"boost", "duktape"})
            for (const char* profile :
                 {"instr.profdata", "memprof.profdata", "sample.prof", "probe.prof", "cs.prof"})
                QTest::addRow("%s %s", name, profile) << name << profile;
    }
    void aProfileOfTodaysCodeStaysAsItIs() {
        QFETCH(QString, name);
        QFETCH(QString, profile);
        const QString program = buildPath("bin/pgolens");
        repair(name, corpusPath(name, "old/" + profile), "old", "repaired");
        for (const QString& fitting : {corpusPath(name, "new/" + profile), box.path("repaired")}) {
            box.must({program, "merge", fitting, "-o", "copy"});
            repair(name, "copy", "new", "again");
            QVERIFY2(box.read("again") == box.read("copy"), qPrintable(fitting));
        }
        // Without a baseline, only a fresh profile is sure to show no drift.
        box.must({program, "merge", corpusPath(name, "new/" + profile), "-o", "copy"});
        box.must({program, "repair", corpusPath(name, "new/ir"), "-p", "copy", "-o", "again"});
        QVERIFY(box.read("again") == box.read("copy"));
    }
};

QTEST_GUILESS_MAIN(CorpusRepairTest)
#include "CorpusRepairTest.moc"
