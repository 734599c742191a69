#include "tests/support/Matching.h"
#include "tests/support/Paths.h"

#include <QRegularExpression>
#include <QTest>

using namespace pgolens;
using namespace pgolens::test;

/// Holds the matchers against `opt` on LLVM's own test inputs, and against the known figures of the corpus.
class SharedInputsMatchTest : public QObject {
    Q_OBJECT

    static Match matchCorpus(const QString& name, const QString& profile) {
        return matchFiles({corpusPath(name, "new/ir")}, corpusPath(name, profile));
    }

    /// IR, profile, kind and the flags of `opt`, of the rows that LLVM loads or of those that it rejects.
    static QList<QStringList> rowsOfIndex(const QString& loads) {
        QList<QStringList> rows;
        for (const QByteArray& line : Sandbox().read(sharedPath("llvm-tests/INDEX.tsv")).split('\n'))
            if (const QStringList fields = QString(line).split('\t'); fields.value(4) == loads)
                rows << fields;
        return rows;
    }

private Q_SLOTS:
    void initTestCase() { SKIP_WITHOUT_SHARED_DATA(); }

    /// Each pair under LLVM's defaults, and under those of its own options that steer matching.
    void agreesWithOpt_data() {
        QTest::addColumn<QString>("ir");
        QTest::addColumn<QString>("profile");
        QTest::addColumn<QString>("firstPass");
        QTest::addColumn<QStringList>("options");
        const QRegularExpression steersMatching(
            "^--?(salvage-|min-|pgo-instrument-|memprof-(ave|min|match|salv|use|attach))");
        QSet<QString> seen;
        for (const QStringList& fields : rowsOfIndex("yes")) {
            const QString firstPass = fields[3].contains("pseudo-probe,")  ? "pseudo-probe"
                                      : fields[3].contains("lower-expect") ? "lower-expect"
                                                                           : "";
            for (const QStringList& options : {QStringList(), fields[3].split(' ').filter(steersMatching)}) {
                const QString name = (QStringList{fields[0], fields[1], firstPass} + options).join(' ');
                if (fields[0] != "-" && !seen.contains(name))
                    QTest::newRow(qPrintable(name)) << fields[0] << fields[1] << firstPass << options;
                seen.insert(name);
            }
        }
    }
    void agreesWithOpt() {
        QFETCH(QString, ir);
        QFETCH(QString, profile);
        QFETCH(QString, firstPass);
        QFETCH(QStringList, options);
        const Sandbox box;
        ir = sharedPath("llvm-tests/" + ir);
        if (!firstPass.isEmpty())
            box.must(
                {"opt-22", "-passes=" + firstPass, std::exchange(ir, "prepared.bc"), "-o", "prepared.bc"});
        VERIFY_AGREES_WITH_OPT(box, ir, sharedPath("llvm-tests/" + profile), options);
    }

    void whatLlvmRejectsGetsAnErrorThatNamesTheFile() {
        const Sandbox box;
        for (const QStringList& fields : rowsOfIndex("no")) {
            QStringList arguments = {"report", "-p", sharedPath("llvm-tests/" + fields[1])};
            if (fields[0] != "-")
                arguments << sharedPath("llvm-tests/" + fields[0]) << "--as-is" << "--kind" << fields[2];
            const Run run = box.pgolens(arguments);
            QVERIFY2(run.status == 2, qPrintable(fields[1]));
            VERIFY_CONTAINS(run.err, fields[1]);
        }
    }

    void agreesWithTheExportOfRealCode_data() {
        QTest::addColumn<QString>("profile");
        for (const char* profile :
             {"instr.profdata", "memprof.profdata", "sample.prof", "probe.prof", "cs.prof"})
            QTest::newRow(profile) << corpusPath("boost", QString("old/") + profile);
    }
    void agreesWithTheExportOfRealCode() {
        QFETCH(QString, profile);
        QCOMPARE(differencesFromExport(Sandbox(), corpusPath("boost", "new/ir/json.bc"), profile).join('\n'),
                 QString());
    }

    void findsTheKnownShareOfStaleCounters_data() {
        QTest::addColumn<quint64>("total");
        QTest::addColumn<quint64>("matched");
        QTest::addColumn<quint64>("orphan");
        QTest::newRow("boost") << 135'069'776ULL << 103'744'343ULL << 21'974'073ULL;
        QTest::newRow("duktape") << 376'542'742ULL << 207'116'902ULL << 4'596'657ULL;
    }
    void findsTheKnownShareOfStaleCounters() {
        const Weights stale = matchCorpus(QTest::currentDataTag(), "old/instr.profdata").weights;
        QTEST(quint64(stale.total()), "total");
        QTEST(quint64(stale[State::Matched]), "matched");
        QTEST(quint64(stale[State::Orphan]), "orphan");
        QCOMPARE(matchCorpus(QTest::currentDataTag(), "new/instr.profdata").weights.lost(), 0U);
    }

    void freshSamplesLeaveASmallRemainder_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("profile");
        QTest::addColumn<double>("bound");
        for (const char* name : {"boost", "duktape"})
            for (const auto& [profile, bound] : {std::pair("sample", 0.03), {"probe", 0.01}, {"cs", 0.01}})
                QTest::addRow("%s %s", name, profile) << name << QString("new/%1.prof").arg(profile) << bound;
    }
    void freshSamplesLeaveASmallRemainder() {
        QFETCH(QString, name);
        QFETCH(QString, profile);
        QFETCH(double, bound);
        const Weights weights = matchCorpus(name, profile).weights;
        QCOMPARE_LT(static_cast<double>(weights.lost()), bound * static_cast<double>(weights.total()));
    }
};

QTEST_GUILESS_MAIN(SharedInputsMatchTest)
#include "SharedInputsMatchTest.moc"
