#include "tests/support/Paths.h"
#include "tests/support/Sandbox.h"

#include <QRegularExpression>
#include <QTest>

using namespace pgolens::test;

/// Holds the export against `opt` on LLVM's own test inputs.
class SharedAnnotationsTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void equalsOpt_data() {
        SKIP_WITHOUT_SHARED_DATA();
        QTest::addColumn<QString>("ir");
        QTest::addColumn<QString>("profile");
        QTest::addColumn<QString>("kind");
        QTest::addColumn<QString>("firstPass");
        QTest::addColumn<bool>("loads");
        QFile index(sharedPath("llvm-tests/INDEX.tsv"));
        QVERIFY(index.open(QFile::ReadOnly));
        const QRegularExpression passBeforeLoader(R"(passes=(pseudo-probe|function\([\w-]+\)),)");
        QSet<QString> seen;
        for (const QString& line : QString(index.readAll()).split('\n', Qt::SkipEmptyParts).mid(1)) {
            const QStringList row = line.split('\t');
            const QString firstPass = passBeforeLoader.match(row[3]).captured(1);
            const QString name = QStringList{row[0], row[1], row[2], firstPass}.join(' ');
            if (row[0] == "-" || seen.contains(name))
                continue;
            seen += name;
            QTest::newRow(qPrintable(name))
                << sharedPath("llvm-tests/" + row[0]) << sharedPath("llvm-tests/" + row[1]) << row[2]
                << firstPass << (row[4] == "yes");
        }
    }
    void equalsOpt() {
        QFETCH(QString, ir);
        QFETCH(QString, profile);
        QFETCH(QString, kind);
        QFETCH(QString, firstPass);
        QFETCH(bool, loads);
        const Sandbox sandbox;
        if (!firstPass.isEmpty()) {
            sandbox.must({"opt-22", "-passes=" + firstPass, ir, "-S", "-o", "in.ll"});
            ir = sandbox.path("in.ll");
        }
        const bool isSample = kind != "instr" && kind != "memprof";
        QStringList command = {"annotate", ir, "--as-is", "-p", profile, "-o", "-", "--persist-staleness"};
        // An indexed file may have both layers, and some rows are rejected only for lacking theirs.
        const bool isIndexed = sandbox.read(profile).startsWith("\xFFlprofi");
        if (!loads || isIndexed)
            command += {"--kind", kind};
        const Run run = sandbox.pgolens(command);
        QVERIFY2(run.status == (loads ? 0 : 2), qPrintable(run.err));
        if (!loads) {
            // A front-end profile is sound, but no loader can apply it to bare IR.
            const bool isFrontEnd = profile.endsWith("diag_FE.proftext");
            VERIFY_CONTAINS(run.err, "pgolens: " + (isFrontEnd ? ir : profile) + ":");
            return;
        }

        QStringList loader = {"-passes=sample-profile", "-sample-profile-file=" + profile,
                              "-persist-profile-staleness"};
        if (!isSample) {
            if (!isIndexed) {
                sandbox.must({"llvm-profdata-22", "merge", "--memprof-version=4", profile, "-o", "indexed"});
                profile = "indexed";
            }
            loader = kind == "instr"
                         ? QStringList{"-passes=pgo-instr-use", "-pgo-test-profile-file=" + profile}
                         : QStringList{"-passes=memprof-use<profile-filename=" + profile + ">"};
        }
        // The whole module but for its first line, which names the input.
        const QString expected = sandbox.must(QStringList{"opt-22", ir, "-S", "-o", "-"} + loader).out;
        QCOMPARE(run.out.split('\n').mid(1), expected.split('\n').mid(1));
    }
};

QTEST_GUILESS_MAIN(SharedAnnotationsTest)
#include "SharedAnnotationsTest.moc"
