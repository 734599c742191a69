#include "tests/support/Matching.h"
#include "tests/support/Paths.h"

#include <QTest>

using namespace pgolens;
using namespace pgolens::test;

/// Holds the matchers against `opt` on LLVM's own test inputs, and against the known figures of the corpus.
class SharedInputsMatchTest : public QObject {
    Q_OBJECT

    static Match matchCorpus(const QString& name, const QString& profile) {
        return matchFiles({corpusPath(name, "new/ir")}, corpusPath(name, profile));
    }

private Q_SLOTS:
    void initTestCase() { SKIP_WITHOUT_SHARED_DATA(); }

    void agreesWithOpt_data() {
        QTest::addColumn<QString>("ir");
        QTest::addColumn<QString>("profile");
        QTest::addColumn<QString>("firstPass");
        QSet<QString> seen;
        for (const QByteArray& line : Sandbox().read(sharedPath("llvm-tests/INDEX.tsv")).split('\n')) {
            const QStringList fields = QString(line).split('\t');
            if (fields.value(4) != "yes" || fields[0] == "-")
                continue;
            const QString firstPass = fields[3].contains("pseudo-probe,")  ? "pseudo-probe"
                                      : fields[3].contains("lower-expect") ? "lower-expect"
                                                                           : "";
            const QString name = QStringList{fields[0], QFileInfo(fields[1]).fileName(), firstPass}.join(' ');
            if (!seen.contains(name))
                QTest::newRow(qPrintable(name)) << fields[0] << fields[1] << firstPass;
            seen.insert(name);
        }
    }
    void agreesWithOpt() {
        QFETCH(QString, ir);
        QFETCH(QString, profile);
        QFETCH(QString, firstPass);
        const Sandbox box;
        ir = sharedPath("llvm-tests/" + ir);
        if (!firstPass.isEmpty())
            box.must(
                {"opt-22", "-passes=" + firstPass, std::exchange(ir, "prepared.bc"), "-o", "prepared.bc"});
        VERIFY_AGREES_WITH_OPT(box, ir, sharedPath("llvm-tests/" + profile));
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
