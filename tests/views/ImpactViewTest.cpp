#include "tests/support/Code.h"
#include "tests/support/CostlyEdit.h"
#include "tests/support/EditedProject.h"
#include "tests/widgets/Gestures.h"
#include "tests/widgets/TestWindow.h"
#include "views/heatmap/CodeView.h"
#include "views/heatmap/TreemapChart.h"

#include <QTest>
#include <QtWidgets>

using namespace pgolens;
using namespace pgolens::test;

namespace {

/// It runs compile commands without asking.
struct TrustingWindow : TestWindow {
    explicit TrustingWindow(const Inputs& inputs) {
        explorer().setCommandApprover({});
        open(inputs);
    }
};

QStringList textsOf(const CodeView* view, bool onlyLinked = false) {
    QStringList texts;
    for (int row = 0; row < view->rowCount(); ++row)
        if (!onlyLinked || view->isLinked(row))
            texts << view->row(row).text.simplified();
    return texts;
}

/// The first words of the lines that `pattern` finds.
QStringList mnemonicsIn(const QString& text, const QString& pattern) {
    QStringList mnemonics;
    for (const QRegularExpressionMatch& found :
         QRegularExpression(pattern, QRegularExpression::MultilineOption).globalMatch(text))
        mnemonics << found.captured(1);
    return mnemonics;
}

Decisions rejectingAll(const Explorer& explorer) {
    Decisions rejected;
    for (const Proposal& proposal : explorer.analysis()->recovery->proposals)
        rejected.repairs[proposal.key].verdict = Verdict::Rejected;
    return rejected;
}

} // namespace

/// The views that show what a repair changes: Impact, Compare and the IR.
class ImpactViewTest : public QObject {
    Q_OBJECT
    EditedProject box_{"a.c", costlyEdit};
    Inputs inputs_;

    QString overlapWithFresh(const QString& profile) const {
        const QString peer = box_.must({"llvm-profdata-22", "overlap", profile, "new.prof"}).out;
        return QRegularExpression("Edge profile overlap: (.*)").match(peer).captured(1);
    }

private Q_SLOTS:
    void initTestCase() {
        box_.trainBoth();
        QCOMPARE(box_.repair().status, 0);
        inputs_ = {{box_.stdPath("compile_commands.json")},
                   {box_.stdPath("old.prof")},
                   {box_.stdPath("old.pgosnap")}};
    }

    void overviewMeasuresOnRequest() {
        const TrustingWindow window(inputs_);
        const auto* cost = window.find<QLabel>("Cost");
        auto* button = window.find<QPushButton>("Impact of the losses");
        VERIFY_CONTAINS(cost->text(), "Compiling the affected units shows");
        button->click();
        click(cost->parentWidget()->findChild<QToolButton*>("Cancel"));
        VERIFY_CONTAINS(cost->text(), "Cancelled");
        click(button);
        VERIFY_CONTAINS(cost->text(), "The stale profile loses 2 inlined hot calls and 1 promotion");
        click(button);
        QVERIFY(window.find<QLabel>("Impact sum")->isVisible());
        QCOMPARE(window.find<QLabel>("Impact sum")->text(), cost->text());

        window.explorer().decide("Reject all", rejectingAll(window.explorer()));
        VERIFY_CONTAINS(visibleText(window.showView("impact")), "The repair has changed");
        click(window.find<QPushButton>("Measure"));
        VERIFY_CONTAINS(cost->text(), "loses no hot decision");
        answerFileDialog(box_.path("new.prof"));
        click(window.find<QPushButton>("Against another"));
        VERIFY_CONTAINS(cost->text(), "Against new.prof");
        VERIFY_CONTAINS(cost->text(), "1 vectorised hot loop");
    }

    void assemblyIsLinkedToTheSource() {
        // As CMake has it: the source by its absolute path, from another folder.
        const QStringList command = {
            "clang-22", "-O2", "-ffunction-sections", "-fsplit-machine-functions", "-c", box_.path("a.c")};
        const QJsonObject entry = {{"directory", box_.path("build")},
                                   {"file", command.last()},
                                   {"arguments", QJsonArray::fromStringList(command)}};
        Inputs inputs = inputs_;
        inputs.code = {box_.write("build/compile_commands.json", QJsonDocument(QJsonArray{entry}).toJson())
                           .toStdString()};
        const TrustingWindow window(inputs);
        window.showView("impact");
        click(window.find<QPushButton>("Measure"));
        const auto* functions = window.find<Table>("Functions that differ");
        clickRow(functions, static_cast<int>(columnTexts(functions, "Function").indexOf("work")));
        QCOMPARE(window.explorer().selectedFunction()->name.text(), "work");

        auto* before = window.find<CodeView>("Assembly before");
        auto* after = window.find<CodeView>("Assembly after");
        auto* source = window.find<CodeView>("Source of the assembly");
        for (const auto& [view, profile] : {std::pair(before, "old.prof"), {after, "repaired.prof"}}) {
            box_.must(command + QStringList{QString("-fprofile-use=") + profile, "-o", "peer.o"});
            const QString peer = box_.must({"llvm-objdump-22", "--no-show-raw-insn",
                                            "--disassemble-symbols=work,work.cold", "peer.o"})
                                     .out;
            QCOMPARE(mnemonicsIn(textsOf(view).join('\n'), R"(^([^\s:]+)(?: |$))"),
                     mnemonicsIn(peer, R"(^ +\w+: +\t(\S+))"));
        }
        QVERIFY(textsOf(after).contains("work.cold:"));
        // Jumps into the other section have labels too.
        QCOMPARE(textsOf(after).filter(QRegularExpression(R"(^j\w+ (?!\.L\d+$|work\.cold$))")),
                 QStringList());

        const auto* decisions = window.find<Table>("Decisions that differ");
        const int call = static_cast<int>(columnTexts(decisions, "Decision").indexOf("inline mix"));
        QCOMPARE(cellText(decisions, call, "Count"), "300,000");
        VERIFY_CONTAINS(cellText(decisions, call, "Why not"), "too costly");
        clickRow(decisions, call);
        VERIFY_CONTAINS(source->row(source->current()).text, "sink += mix(i);");
        QCOMPARE(window.explorer().selection().line, source->current() + 1U);
        QVERIFY(textsOf(before, /*onlyLinked=*/true).contains("callq mix"));
        QVERIFY(!textsOf(after).contains("callq mix"));

        after->setCurrent(static_cast<int>(textsOf(after).indexOf(QRegularExpression("imul.*"))) - 1);
        press(after, Qt::Key_Down);
        VERIFY_CONTAINS(source->row(source->current()).text, "STIR(3)");
        QCOMPARE(textsOf(before, /*onlyLinked=*/true), QStringList());
        source->setCurrent(static_cast<int>(textsOf(source).indexOf("sink += step(i);")) - 1);
        press(source, Qt::Key_Down);
        QCOMPARE(textsOf(before, /*onlyLinked=*/true).filter("callq *").size(), 1);

        // The window knows a renamed function by its old name.
        clickRow(functions, static_cast<int>(columnTexts(functions, "Function").indexOf("count")));
        QVERIFY(window.explorer().selectedFunction()->weights[State::Recovered] > 0);
        window.select("work");
        QCOMPARE(textsOf(before).first(), "work:");
        QCOMPARE(window.errors(), QStringList());
    }

    void saysWhatItCannotSee() {
        TrustingWindow window(exampleInputs());
        QVERIFY(!window.find<QLabel>("Cost")->isVisible());
        VERIFY_CONTAINS(window.showView("impact")->notice(), "bare IR");
        window.showProfile(ProfileKind::MemProf);
        VERIFY_CONTAINS(window.showView("impact")->notice(), "MemProf");

        box_.write("bad.c", "nonsense\n");
        writeDatabase(box_, "lto.json",
                      {{"clang-22", "-O2", "-flto", "-c", "a.c"}, {"clang-22", "-O2", "-c", "bad.c"}});
        window.explorer().open({{box_.stdPath("lto.json")}, inputs_.profiles, inputs_.baselines});
        waitUntilIdle();
        const View* view = window.showView("impact");
        click(window.find<QPushButton>("Measure"));
        VERIFY_CONTAINS(visibleText(view), "Not seen: what the link decides for 1 unit");
        VERIFY_CONTAINS(cellText(window.find<Table>("Units that failed"), 0, "Error"),
                        "bad.c: it does not compile");
        VERIFY_CONTAINS(window.find<CodeView>("Assembly after")->accessibleDescription(), "only the link");
    }

    void compareRepairsUnderTheOpenDecisions() {
        const TrustingWindow window(inputs_);
        const View* view = window.showView("compare");
        answerFileDialog(box_.path("new.prof"));
        click(window.find<QPushButton>("Choose"));
        VERIFY_CONTAINS(visibleText(view),
                        "After repair, the two profiles overlap by " + overlapWithFresh("repaired.prof"));
        const auto* table = window.find<Table>("Changes");
        QVERIFY(!columnTexts(table, "Function").contains("tally"));
        clickRow(table, static_cast<int>(columnTexts(table, "Function").indexOf("count")));
        QCOMPARE(window.explorer().selectedFunction()->name.text(), "tally");

        press(window.find<QCheckBox>("Compare repaired"), Qt::Key_Space);
        VERIFY_CONTAINS(visibleText(view), "The two profiles overlap by " + overlapWithFresh("old.prof"));
        QVERIFY(columnTexts(table, "Function").contains("tally"));
        press(window.find<QCheckBox>("Compare repaired"), Qt::Key_Space);

        window.explorer().decide("Reject all", rejectingAll(window.explorer()));
        answerFileDialog(box_.path("rejected.pgolens"));
        window.trigger("Save Project");
        QCOMPARE(box_.repair({"--decisions", "rejected.pgolens"}).status, 0);
        const QString rejected = overlapWithFresh("repaired.prof");
        QCOMPARE(box_.repair().status, 0);
        QVERIFY(rejected != overlapWithFresh("repaired.prof"));
        VERIFY_CONTAINS(visibleText(view), "After repair, the two profiles overlap by " + rejected);
        VERIFY_CONTAINS(box_.pgolens({"diff", "old.prof", "new.prof", "--code", ".", "--baseline",
                                      "old.pgosnap", "--decisions", "rejected.pgolens"})
                            .out,
                        "Overlap: " + rejected);
    }

    void theDifferenceFollowsARename() {
        const TrustingWindow window(inputs_);
        const View* view = window.showView("compare");
        answerFileDialog(box_.path("new.prof"));
        click(window.find<QPushButton>("Choose"));
        QVERIFY(!visibleText(view).contains("look fresh"));
        const auto differenceOfTally = [&window] {
            window.showView("treemap");
            const SourceTree& tree = window.find<TreemapChart>("Treemap")->data()->tree;
            return tree[tree.leaves[window.select("tally").index()]].amounts.difference;
        };
        const Match& fresh = *window.explorer().comparison();
        QCOMPARE(differenceOfTally().second,
                 shareOf(fresh[FunctionIndex(fresh).find(guidOf("count"))].weights.total(),
                         fresh.weights.total()));

        // A profile of the trained code has the old name.
        window.showView("compare");
        answerFileDialog(box_.write("again.prof", box_.read("old.prof")));
        click(window.find<QPushButton>("Choose another"));
        VERIFY_CONTAINS(visibleText(view), "The second profile does not look fresh");
        QCOMPARE(differenceOfTally().level(), 0.0);
    }

    void measuringKeepsTheFocusInTheView() {
        const TrustingWindow window(inputs_);
        window.showView("impact");
        press(window.find<QPushButton>("Measure"), Qt::Key_Space);
        QVERIFY(window.find<Table>("Functions that differ")->hasFocus());
    }

    void irShowsTheRepairedMetadata() {
        const TrustingWindow window(inputs_);
        window.showView("ir");
        window.select("work");
        const auto* ir = window.find<CodeView>("IR");
        const auto profiled = [ir] { return textsOf(ir).filter("branch_weights"); };
        QCOMPARE(profiled(), QStringList());
        press(window.find<QCheckBox>("Repaired IR"), Qt::Key_Space);
        VERIFY_CONTAINS(weightsIn(box_.annotated("repaired.prof"), "work"), "300000:300");
        VERIFY_CONTAINS(profiled().join('\n'), QRegularExpression("300,?000\\D+300\\b"));
        window.select("tally");
        QVERIFY(!profiled().isEmpty());
        window.select("work");
        window.explorer().decide("Reject all", rejectingAll(window.explorer()));
        waitUntilIdle();
        QVERIFY(ir->rowCount() > 0);
        QCOMPARE(profiled(), QStringList());
    }
};

QTEST_MAIN(ImpactViewTest)
#include "ImpactViewTest.moc"
