#include "core/project/ProjectFile.h"
#include "tests/support/Profiles.h"
#include "tests/support/TwoRevisions.h"

#include <QTest>

using namespace pgolens;
using namespace pgolens::test;

namespace {

const QByteArray trained = R"(#define APART __attribute__((noinline))
volatile int sink;
APART void left(int x) { sink = x; }
APART void right(int x) { sink = -x; }
APART void third(int x) { sink = x * 3; }
namespace shop {
static APART void price(int x) {
    if (x % 10 == 0) left(x);
    if (x % 4 == 1) right(x);
    for (int i = 0; i < x % 3; ++i) third(i);
    if (x % 7 == 2) sink = 5;
}
template <typename T> APART void weigh(T x) {
    if (__builtin_expect(x > 900, 0)) left(x);
    else right(x);
}
void (*volatile handlers[])(int) = {price, price, price, third};
}
using namespace shop;
int main() {
    for (int i = 0; i < 1000; ++i) {
        handlers[i % 4](i);
        weigh<int>(i);
    }
}
)";

QByteArray edited(const QByteArray& from, const QByteArray& to) {
    return QByteArray(trained).replace(from, to);
}

QString textOf(const Sandbox& box, const QString& profile) {
    return llvmText(box, {profile}, /*isSample=*/false);
}

/// The counts of the blocks that call `callee`, in today's function for a record.
std::vector<std::uint64_t> callCounts(const Analysis& analysis, llvm::StringRef record,
                                      llvm::StringRef callee) {
    const FunctionMatch& function = analysis.match()[proposalFor(analysis, record).function];
    std::vector<std::uint64_t> counts;
    for (const Site& site : function.code->sites)
        if (site.callee.text().contains(callee))
            counts.push_back(function.blockCounts[site.block.index()]);
    return counts;
}

const QByteArray extended =
    edited("    if (x % 4 == 1)", "    if (sink == 77) third(7);\n    if (x % 4 == 1)");
const QStringList warnings = {"-mllvm", "-no-pgo-warn-mismatch-comdat-weak=false", "-mllvm",
                              "-pgo-warn-missing-function"};

} // namespace

class InstrRepairTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void repairEqualsTrainingAgain_data() {
        QTest::addColumn<QByteArray>("today");
        QTest::addColumn<State>("state");
        QTest::newRow("removed block") << edited("    if (x % 7 == 2) sink = 5;\n", "") << State::Recovered;
        QTest::newRow("renamed function") << edited("price", "cost") << State::Recovered;
        QTest::newRow("renamed namespace") << edited("shop", "store") << State::Recovered;
        QTest::newRow("template argument") << edited("weigh<int>", "weigh<long>") << State::Recovered;
        QTest::newRow("other linkage") << edited("static APART", "APART") << State::Recovered;
        QTest::newRow("flipped expectation") << edited("900, 0)", "900, 1)") << State::Suspect;
        QTest::newRow("swapped statements") << edited("4 == 1) right(x)", "@")
                                                   .replace("7 == 2) sink = 5", "4 == 1) right(x)")
                                                   .replace("@", "7 == 2) sink = 5")
                                            << State::Suspect;
    }
    void repairEqualsTrainingAgain() {
        QFETCH(QByteArray, today);
        QFETCH(State, state);
        const TwoRevisions box("a.cpp", trained, today);
        box.trainBoth();
        QVERIFY(box.analysis().match().weights[state] > 0);
        QCOMPARE(box.repair().status, 0);
        QCOMPARE(textOf(box, "repaired.prof"), textOf(box, "new.prof"));
    }

    void countsFollowAnOppositeCondition_data() {
        QTest::addColumn<QByteArray>("before");
        QTest::addColumn<QByteArray>("after");
        const auto row = [](const char* name, const QByteArray& before, const QByteArray& after) {
            QTest::newRow(name) << before << after;
        };
        row("select", "sink = x > 90 ? y : 3;", "sink = x <= 90 ? 3 : y;");
        row("branch", "if (x > 90) sink = y;", "if (x <= 90) sink = y;");
        row("two variables", "if (x < y) sink = 1;", "if (x >= y) sink = 1;");
    }
    void countsFollowAnOppositeCondition() {
        QFETCH(QByteArray, before);
        QFETCH(QByteArray, after);
        const QByteArray program = R"(volatile int sink;
__attribute__((noinline)) void f(int x, int y) { @ }
int main(void) { for (int i = 0; i < 1000; ++i) f(i % 100, i % 7); })";
        const TwoRevisions box("a.c", QByteArray(program).replace('@', before),
                               QByteArray(program).replace('@', after));
        box.trainBoth();
        QCOMPARE(box.repair().status, 0);
        QCOMPARE(textOf(box, "repaired.prof"), textOf(box, "new.prof"));
    }

    void newGuardsLeaveTheCountsBehindThem() {
        QByteArray guards;
        for (const char* value : {"7001", "7002", "7003", "7004"})
            guards += QByteArray("if (sink == @) return;\n").replace('@', value);
        const TwoRevisions box("a.cpp", trained,
                               edited("    if (x % 10 == 0)", guards + "    if (x % 10 == 0)"));
        box.trainBoth();
        QCOMPARE_GE(callCounts(box.analysis(), "price", "right").front(), 240U);
    }

    void noOutputIsReplacedIfAnotherHasNoFolder() {
        const TwoRevisions box("a.cpp", trained, extended);
        box.trainBoth();
        box.write("repaired.prof", "earlier");
        QCOMPARE(box.repair({"--snapshot-out", "nowhere/new.pgosnap"}).status, 2);
        QCOMPARE(box.read("repaired.prof"), "earlier");
    }

    void newCodeIsEstimatedAndOldCodeKeepsItsCounts() {
        const TwoRevisions box("a.cpp", trained, extended);
        box.trainBoth();
        const Analysis analysis = box.analysis();
        // `price` gets the 750 numbers below 1000 that are not 3 modulo 4.
        QCOMPARE(callCounts(analysis, "price", "left"), std::vector<std::uint64_t>{100});
        QCOMPARE(callCounts(analysis, "price", "right"), std::vector<std::uint64_t>{250});
        const std::uint64_t estimate = callCounts(analysis, "price", "third").front();
        QVERIFY(estimate > 0 && estimate < 750);

        QCOMPARE(box.repair().status, 0);
        VERIFY_CONTAINS(box.clang(warnings + QStringList{"-fprofile-use=old.prof"}).err, "hash mismatch");
        QCOMPARE(box.clang(warnings + QStringList{"-fprofile-use=repaired.prof"}).err, "");
    }

    void aNewLoopLeavesTheCodeBehindItAlone() {
        const TwoRevisions box("a.cpp", trained,
                               edited("    if (x % 10 == 0)",
                                      "    while (sink > 5) sink = sink / 2;\n    while (sink < -9) "
                                      "sink = sink + 7;\n    if (x % 10 == 0)"));
        box.trainBoth();
        const Analysis analysis = box.analysis();
        QCOMPARE(callCounts(analysis, "price", "left"), std::vector<std::uint64_t>{100});
        QCOMPARE(callCounts(analysis, "price", "third"), std::vector<std::uint64_t>{750});
    }

    void codeThatLeftItsCallerKeepsItsBranches() {
        const QByteArray inlined =
            edited("template <typename T> APART",
                   "template <typename T> static inline __attribute__((always_inline))");
        const TwoRevisions box("a.cpp", inlined,
                               edited("template <typename T> APART", "template <typename T> static APART"));
        box.trainBoth();
        QCOMPARE(box.repair().status, 0);
        const Run overlap = box.must({"llvm-profdata-22", "overlap", "repaired.prof", "new.prof"});
        const double percent = overlap.out.section("Edge profile overlap: ", 1).section('%', 0, 0).toDouble();
        QVERIFY2(percent > 98, qPrintable(overlap.out));
    }

    void repairingAgainChangesNothing() {
        const TwoRevisions box("a.cpp", trained, QByteArray(extended).replace("900, 0)", "900, 1)"));
        box.trainBoth();
        QCOMPARE(box.repair({"--baseline", "old.bc", "--snapshot-out", "new.pgosnap"}).status, 0);
        for (const auto& [profile, baseline] : {std::pair("repaired.prof", "new.pgosnap"),
                                                {"repaired.prof", "new.bc"},
                                                {"new.prof", "new.bc"}}) {
            QCOMPARE(box.pgolens({"repair", "new.bc", "-p", profile, "--baseline", baseline, "-o", "again"})
                         .status,
                     0);
            QCOMPARE(textOf(box, "again"), textOf(box, profile));
        }
    }

    void aBaselineThatDoesNotFitIsRefused() {
        const TwoRevisions box("a.cpp", trained, extended);
        box.trainBoth();
        const Run today = box.repair({"--baseline", "new.bc"});
        QCOMPARE(today.status, 2);
        VERIFY_CONTAINS(today.err, "old.prof: the baseline does not fit");
        VERIFY_CONTAINS(today.err, "shop::price");
        QCOMPARE(box.pgolens({"snapshot", "old.bc", "-p", "old.prof", "-o", "old.pgosnap"}).status, 0);
        QVERIFY(!QFile::exists(box.path("repaired.prof")));
        QCOMPARE(box.repair({"--baseline", "old.pgosnap"}).status, 0);
        const Run twice = box.pgolens(
            {"repair", "new.bc", "-p", "repaired.prof", "--baseline", "old.pgosnap", "-o", "again"});
        QCOMPARE(twice.status, 2);
        VERIFY_CONTAINS(twice.err, "saved for another profile");
    }

    void withoutABaselineRenamesAreStillRepaired() {
        const TwoRevisions renamed("a.cpp", trained, edited("shop", "store"));
        renamed.trainBoth();
        QCOMPARE(renamed.repair({}).status, 0);
        QCOMPARE(textOf(renamed, "repaired.prof"), textOf(renamed, "new.prof"));

        const TwoRevisions box("a.cpp", trained, extended);
        box.trainBoth();
        VERIFY_CONTAINS(box.repair({}).out, "With --baseline");
    }

    void decisionsOverruleProposals() {
        const TwoRevisions box("a.cpp", trained, extended);
        box.trainBoth();
        const Analysis analysis = box.analysis();
        const Proposal& proposal = proposalFor(analysis, "price");
        const auto anchorOf = [](const std::vector<Part>& parts, llvm::StringRef label) {
            // A site follows its block.
            return (std::ranges::find(parts, label, &Part::label) - 1)->anchor;
        };
        const Comparison sides = analysis.recoverer->compare(proposal, {});
        Decisions decisions;
        decisions.repairs[proposal.key].pins = {
            {anchorOf(sides.before, "calls left"), anchorOf(sides.after, "calls third")},
            {"block that is gone", "block 0"}};
        decisions.repairs[{ProfileKind::Instr, "deleted"}].verdict = Verdict::Accepted;
        const Analysis pinned = withDecisions(analysis, decisions, {});
        QCOMPARE(callCounts(pinned, "price", "third").front(), 100);
        QCOMPARE(pinned.recovery->unusedDecisions.size(), 2);

        decisions.repairs = {{proposal.key, {Verdict::Rejected}}};
        QCOMPARE(withDecisions(analysis, decisions, {}).match().weights[State::Recovered], 0);
        must(writeProject({{}, decisions}, box.stdPath("work.pgolens")));
        QCOMPARE(box.repair({"--baseline", "old.bc", "--decisions", "work.pgolens"}).status, 0);
        QCOMPARE(textOf(box, "repaired.prof"), textOf(box, "old.prof"));
    }
};

QTEST_GUILESS_MAIN(InstrRepairTest)
#include "InstrRepairTest.moc"
