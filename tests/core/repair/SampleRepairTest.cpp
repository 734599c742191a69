#include "tests/support/Profiles.h"
#include "tests/support/TwoRevisions.h"

#include <QRegularExpression>
#include <QTest>

using namespace pgolens;
using namespace pgolens::test;

namespace {

const QByteArray trained = R"(void first(void), second(void), third(void);
volatile int sink;
void leaf(int x) {
    sink = x;
    third();
}
void root(int x) {
    first();
    if (x > 3)
        leaf(x);
    sink = 1;
    second();
}
)";

const QByteArray lines = R"(root:1000:100
 1: 100 first:100
 2: 99
 4: 98
 5: 97 second:97
 3: leaf:80
  1: 41
  2: 39 third:39
)";

/// Probes number each block and then its calls. ROOT and LEAF stand for the checksums.
const QByteArray probes = R"(root:1000:100
 1: 100
 2: 100 first:100
 3: 40
 5: 100
 6: 100 second:100
 4: leaf:80
  1: 40
  2: 40 third:40
  !CFGChecksum: LEAF
 !CFGChecksum: ROOT
)";

const QByteArray contexts = R"([root]:1000:100
 1: 100
 2: 100 first:100
 3: 40
 4: 40 leaf:40
 5: 100
 6: 100 second:100
 !CFGChecksum: ROOT
[root:4 @ leaf]:80:40
 1: 40
 2: 40 third:40
 !CFGChecksum: LEAF
)";

QByteArray edited(const QByteArray& from, const QByteArray& to) {
    return QByteArray(trained).replace(from, to);
}

/// `profile` with the checksums that clang gives the functions of `source`.
QByteArray withChecksums(QByteArray profile, const QByteArray& source) {
    const Sandbox box;
    box.write("a.c", source);
    const QString ir =
        box.must({"clang-22", "-O2", "-fpseudo-probe-for-profiling", "-S", "-emit-llvm", "-o", "-", "a.c"})
            .out;
    for (const QRegularExpressionMatch& found :
         QRegularExpression(R"re(i64 (\d+), !"(\w+)"\})re").globalMatch(ir))
        profile.replace(found.captured(2).toUpper().toUtf8(), found.captured(1).toUtf8());
    return profile;
}

QString textOf(const Sandbox& box, const QString& profile) {
    return llvmText(box, {profile}, /*isSample=*/true);
}

} // namespace

class SampleRepairTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void samplesFollowTheirCode_data() {
        QTest::addColumn<QByteArray>("today");
        QTest::addColumn<QByteArray>("profile");
        QTest::addColumn<QByteArray>("expected");
        QTest::addColumn<bool>("needsBaseline");
        QTest::newRow("moved lines") << edited("    if (x", "\n\n    if (x") << lines
                                     << QByteArray(lines)
                                            .replace("\n 5:", "\n 7:")
                                            .replace("\n 4:", "\n 6:")
                                            .replace("\n 3:", "\n 5:")
                                            .replace("\n 2:", "\n 4:")
                                     << true;
        QTest::newRow("swapped lines")
            << edited("    sink = 1;\n    second();", "    second();\n    sink = 1;") << lines
            << QByteArray(lines).replace(" 4: 98\n 5: 97 second:97", " 4: 97 second:97\n 5: 98") << true;
        QTest::newRow("all lines moved") << edited("    first();", "\n    first();") << lines
                                         << QByteArray(lines)
                                                .replace("\n 5:", "\n 6:")
                                                .replace("\n 4:", "\n 5:")
                                                .replace("\n 3:", "\n 4:")
                                                .replace("\n 2:", "\n 3:")
                                                .replace("\n 1:", "\n 2:")
                                         << false;
        QTest::newRow("renamed inlinee") << edited("leaf", "leaf_node") << lines
                                         << QByteArray(lines).replace("leaf", "leaf_node") << false;
        const QByteArray longer = edited("    first();", "    third();\n    first();");
        QTest::newRow("probes behind a new call") << longer << probes
                                                  << QByteArray(probes)
                                                         .replace("\n 6:", "\n 7:")
                                                         .replace("\n 5:", "\n 6:")
                                                         .replace("\n 4:", "\n 5:")
                                                         .replace("\n 3:", "\n 4:")
                                                         .replace("\n 2:", "\n 2: 100 third:100\n 3:")
                                                  << true;
        QTest::newRow("contexts behind a new call")
            << longer << contexts
            << QByteArray(contexts)
                   .replace(":4 @", ":5 @")
                   .replace("\n 6:", "\n 7:")
                   .replace("\n 5:", "\n 6:")
                   .replace("\n 4:", "\n 5:")
                   .replace("\n 3:", "\n 4:")
                   .replace("\n 2: 100", "\n 2: 100 third:100\n 3: 100")
            << true;
    }
    void samplesFollowTheirCode() {
        QFETCH(QByteArray, today);
        QFETCH(QByteArray, profile);
        QFETCH(QByteArray, expected);
        QFETCH(bool, needsBaseline);
        const TwoRevisions box("a.c", trained, today);
        box.write("old.prof", withChecksums(profile, trained));
        box.write("expected.prof", withChecksums(expected, today));
        QCOMPARE(box.repair().status, 0);
        QCOMPARE(textOf(box, "repaired.prof"), textOf(box, "expected.prof"));
        if (!needsBaseline) {
            QCOMPARE(box.repair({}).status, 0);
            QCOMPARE(textOf(box, "repaired.prof"), textOf(box, "expected.prof"));
        }
        for (const QStringList& baseline : {QStringList(), {"--baseline", "new.bc"}}) {
            QCOMPARE(box.pgolens(QStringList{"repair", "new.bc", "-p", "repaired.prof", "-o", "again.prof"} +
                                 baseline)
                         .status,
                     0);
            QCOMPARE(textOf(box, "again.prof"), textOf(box, "expected.prof"));
        }
    }

    void aNewCallOfASmallFunctionGetsAnInlinedInstance() {
        const TwoRevisions box("a.c", trained, edited("    second();\n", "    second();\n    leaf(2);\n"));
        box.write("old.prof",
                  QByteArray(lines).replace(" 4: 98\n 5: 97 second:97", " 4: 82\n 5: 82 second:82"));
        QCOMPARE(box.repair().status, 0);
        VERIFY_CONTAINS(textOf(box, "repaired.prof"),
                        QRegularExpression("\n 6: leaf:\\d+\n(  0: \\d+\n)?  1: 82\n  2: \\d+ third:"));
    }

    void aNewWrapperGetsTheCallThatItNowMakes() {
        const TwoRevisions box("a.c", trained,
                               edited("        leaf(x);", "        wrap(x);")
                                   .replace("void root", "void wrap(int x) {\n    leaf(x);\n}\nvoid root"));
        box.write("old.prof", lines);
        QCOMPARE(box.repair().status, 0);
        const QString text = textOf(box, "repaired.prof");
        VERIFY_CONTAINS(text, "\n 3: wrap:");
        VERIFY_CONTAINS(text, "\n  1: leaf:80\n   1: 41\n   2: 39 third:39\n");
    }

    void samplesThatLandOnOtherCodeAreSuspect() {
        const TwoRevisions box("a.c", trained,
                               edited("    if (x > 3)\n        leaf(x);\n    sink = 1;",
                                      "    sink = 1;\n    if (x > 3)\n        leaf(x);"));
        box.write("old.prof", lines);
        QCOMPARE(box.analysis(/*hasBaseline=*/false).match().weights[State::Suspect], 0);
        QCOMPARE(box.analysis().match().weights[State::Suspect], 99 + 98);
    }

    void aRejectedProposalLeavesTheRecordAlone() {
        const TwoRevisions box("a.c", trained, edited("    first();", "\n    first();"));
        box.write("old.prof", lines);
        const Analysis analysis = box.analysis();
        Decisions decisions;
        decisions.repairs[proposalFor(analysis, "root").key].verdict = Verdict::Rejected;
        QVERIFY(*analysis.recoverer->repair({}, {}).sample != *analysis.match().profile->sample);
        QVERIFY(*analysis.recoverer->repair(decisions, {}).sample == *analysis.match().profile->sample);
    }
};

QTEST_GUILESS_MAIN(SampleRepairTest)
#include "SampleRepairTest.moc"
