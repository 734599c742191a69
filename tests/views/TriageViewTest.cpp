#include "core/project/ProjectFile.h"
#include "tests/support/GitProject.h"
#include "tests/support/Sandbox.h"
#include "tests/widgets/Gestures.h"
#include "tests/widgets/TestWindow.h"
#include "views/triage/sheet/SheetView.h"

#include <llvm/ADT/Sequence.h>

#include <QTest>
#include <QtWidgets>

using namespace pgolens;
using namespace pgolens::test;

namespace {

const DecisionKey countWords = {ProfileKind::Instr, "_Z10countWordsRK6Buffer"};

/// The example with its instrumentation profile alone.
Inputs countsOnly() {
    Inputs inputs = exampleInputs();
    inputs.profiles.resize(1);
    return inputs;
}

struct Triage : TestWindow {
    explicit Triage(const Inputs& inputs = countsOnly()) {
        explorer().setCommandApprover([](const CodeList&) { return true; });
        open(inputs);
        showView("triage");
    }

    /// To wherever the focus is, as from a keyboard.
    void type(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) const {
        window().activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(&window()));
        QTest::keyClick(window().windowHandle(), key, modifiers);
        waitUntilIdle();
    }
    void saveAs(const QString& path) const {
        answerFileDialog(path);
        type(Qt::Key_S, Qt::ControlModifier | Qt::ShiftModifier);
    }
    void openProject(const QString& path) const {
        const Project project = must(readProject(path.toStdString()));
        explorer().open(project.inputs, project.decisions, path);
        waitUntilIdle();
    }

    QString card() const { return visibleText(find<QWidget>("Proposal")); }
    QString text() const { return visibleText(&window()); }
    QStringList verdicts() const { return columnTexts(queue, "Verdict"); }
    const Decisions& decisions() const { return explorer().decisions(); }
    std::uint64_t weight(State state) const { return explorer().match()->weights[state]; }
    const Sheet& sheet() const { return *code->sheet(); }
    Spot spotOf(Side side, const QString& part) const {
        for (int row = 0; row < sheet().rowCount(); ++row)
            if (sheet()[{side, row}].text.contains(part))
                return {side, row};
        qFatal("no cell has %s", qPrintable(part));
    }
    QString partnerOf(Spot spot) const {
        const Side other = opposite(spot.side);
        const Cell& cell = sheet()[spot];
        return cell.joins.empty() ? QString()
                                  : sheet()[{other, sheet().joins[cell.joins[0]].rows[other]}].text;
    }

    Table* queue = find<Table>("Queue");
    SheetView* code = find<SheetView>("Trained and today's code");
};

void answerQuestion(QMessageBox::StandardButton answer) {
    whenDialogOpens(
        [answer](QDialog& dialog) { qobject_cast<QMessageBox*>(&dialog)->button(answer)->click(); });
}

/// What a killed window leaves: its draft, which no process holds.
QString leaveDraftBehind() {
    const QString draft = draftFolder().entryInfoList({"*.pgolens"}).value(0).filePath();
    QString left = draft.section('-', 0, -2) + "-killed.pgolens";
    if (!QFile::copy(draft, left))
        qFatal("there is no draft");
    return left;
}

} // namespace

class TriageViewTest : public QObject {
    Q_OBJECT
    Sandbox box_;

private Q_SLOTS:
    void init() {
        QCoreApplication::setOrganizationName("pgolens-tests");
        draftFolder().removeRecursively();
    }

    void showsTheCostliestLossSideBySide() {
        const Triage triage;
        QCOMPARE(columnTexts(triage.queue, "Function"),
                 QStringList({"countWords", "Redactor::apply", "Router::enqueue"}));
        VERIFY_CONTAINS(triage.card(), u"countWords  →  countTokens"_qs);
        VERIFY_CONTAINS(triage.card(), "the same body");
        VERIFY_CONTAINS(triage.card(), "% sure");
        const Spot loop = triage.spotOf(Side::Trained, "for (size_t");
        QCOMPARE(triage.sheet()[loop].line, 49U);
        QCOMPARE(triage.sheet().rows[loop.row].today.line, 51U);
        VERIFY_CONTAINS(triage.partnerOf(loop), "for (size_t");
        VERIFY_CONTAINS(toolTipAt(triage.code->viewport(), triage.code->rectOf(loop)), "Confidence");

        clickRow(triage.queue, 1);
        const Spot added = triage.spotOf(Side::Today, "== '@'");
        QVERIFY(triage.sheet()[added].isEdited);
        QCOMPARE(triage.sheet().rows[added.row].trained.kind, Cell::Kind::Gap);
        triage.type(Qt::Key_Return);
        triage.type(Qt::Key_Home);
        for (int tries = 0; tries < 4 && triage.code->current() != added; ++tries)
            triage.type(Qt::Key_D);
        QCOMPARE(triage.explorer().selection().line, 27U);
        triage.type(Qt::Key_Escape);
        QVERIFY(triage.queue->hasFocus());

        // The two conditions changed places, so their lines cross.
        triage.type(Qt::Key_J);
        VERIFY_CONTAINS(triage.card(), "suspect");
        for (const char* condition : {"priority > 97", "size() > 100"})
            VERIFY_CONTAINS(triage.partnerOf(triage.spotOf(Side::Trained, condition)), condition);
    }

    void everyPartAndPairIsOnTheSheet() {
        for (const bool withBaseline : {true, false}) {
            Inputs inputs = exampleInputs();
            inputs.baselines.resize(withBaseline ? 1 : 0);
            const TestWindow window(inputs);
            for (const std::shared_ptr<const Analysis>& analysis : window.explorer().analyses()) {
                QVERIFY(!analysis->recovery->proposals.empty());
                for (const Proposal& proposal : analysis->recovery->proposals) {
                    const Sheet sheet = makeSheet({analysis, proposal, {}, {}, Grain::Blocks});
                    QCOMPARE(sheet.joins.size(), sheet.comparison.pairs.size());
                    for (const Side side : bothSides) {
                        std::vector<std::uint32_t> listed;
                        for (const Sides<Cell>& row : sheet.rows)
                            llvm::append_range(listed, row[side].parts);
                        QVERIFY(llvm::equal(listed, llvm::seq<std::uint32_t>(sheet.parts(side).size())));
                        QCOMPARE(sheet.absences[side].isEmpty(), !listed.empty());
                    }
                    for (const Join& join : sheet.joins) {
                        QCOMPARE(sheet.rows[join.rows.trained].trained.parts[0],
                                 sheet.comparison.pairs[join.pair].before);
                        QCOMPARE(sheet.rows[join.rows.today].today.parts[0],
                                 sheet.comparison.pairs[join.pair].after);
                    }
                }
            }
        }
    }

    void sourceThatWasEditedInPlaceIsNotShownAsTrained() {
        const auto program = [](const char* extra) {
            return QByteArray(
                       "volatile int sink;\r\nint main() {\r\n\tfor (int i = 0; i < 1000; ++i) {\r\n") +
                   extra + "\t\tif (i % 10)\r\n\t\t\tsink = i;\r\n\t}\r\n}\r\n";
        };
        box_.write("tree/a.c", program(""));
        box_.write("checkout/a.c", program(""));
        box_.compile("tree/a.c", "tree/old.ll");
        box_.train({"tree/a.c"}, "tree/a.profdata");
        box_.write("tree/a.c", program("\t\tif (sink == 7)\r\n\t\t\tsink = 8;\r\n"));
        box_.compile("tree/a.c", "tree/new.ll");
        const Triage triage({{box_.stdPath("tree/new.ll")},
                             {box_.stdPath("tree/a.profdata")},
                             {box_.stdPath("tree/old.ll")}});
        QCOMPARE(triage.sheet().grain, Grain::Blocks);
        QVERIFY(triage.sheet().excerpts.trained.lines.isEmpty());
        QCOMPARE(triage.sheet().excerpts.today.lines[2], "        if (sink == 7)");

        triage.explorer().setSourceRoots({box_.path("checkout")});
        waitUntilIdle();
        QCOMPARE(triage.sheet().grain, Grain::Source);
        QCOMPARE(triage.sheet().excerpts.trained.lines[2], "        if (i % 10)");
    }

    void verdictsMoveTheTotalsAndCanBeUndone() {
        const Triage triage;
        const std::uint64_t recovered = triage.weight(State::Recovered);
        const std::uint64_t first = triage.explorer().selectedFunction()->weights.total();
        triage.type(Qt::Key_R);
        QCOMPARE(triage.weight(State::Orphan), first);
        QCOMPARE(triage.weight(State::Recovered), recovered - first);
        VERIFY_CONTAINS(triage.card(), "Redactor::apply");
        click(triage.find<QPushButton>("Accept"));
        triage.type(Qt::Key_I);
        QCOMPARE(triage.verdicts(), QStringList({"rejected", "accepted"}));
        VERIFY_CONTAINS(triage.text(), "3 of 3 decided");
        triage.find<QComboBox>("Losses to list")->setCurrentText("ignored");
        QCOMPARE(columnTexts(triage.queue, "Function"), QStringList{"Router::enqueue"});
        triage.find<QComboBox>("Losses to list")->setCurrentIndex(0);

        for (int step = 0; step < 3; ++step)
            triage.type(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(triage.verdicts(), QStringList(3, "open"));
        QCOMPARE(triage.weight(State::Recovered), recovered);
        VERIFY_CONTAINS(triage.card(), "countWords");
        triage.type(Qt::Key_Y, Qt::ControlModifier);
        VERIFY_CONTAINS(triage.card(), "Rejected");
        triage.type(Qt::Key_O);
        QVERIFY(triage.decisions() == Decisions());

        // Letters in the filter box are text, and those in other views are not for triage.
        triage.queue->filterBox()->setFocus();
        triage.type(Qt::Key_R);
        QCOMPARE(triage.queue->filterBox()->text(), "r");
        triage.showView("overview")->setFocus();
        triage.type(Qt::Key_R);
        QVERIFY(triage.decisions() == Decisions());
    }

    void acceptsAllAboveAConfidence() {
        // Without a baseline, the edited function's counts are only a guess, which is not applied.
        Inputs inputs = countsOnly();
        inputs.baselines.clear();
        const Triage triage(inputs);
        triage.select("Redactor::apply");
        VERIFY_CONTAINS(triage.card(), "Not applied unless accepted");
        VERIFY_CONTAINS(triage.sheet().absences.trained, "baseline");
        triage.find<QSpinBox>("Least confidence")->setValue(50);
        triage.type(Qt::Key_A, Qt::ShiftModifier);
        QCOMPARE(triage.verdicts(), QStringList({"accepted", "open"}));
        triage.type(Qt::Key_Z, Qt::ControlModifier);
        triage.find<QSpinBox>("Least confidence")->setValue(0);
        click(triage.find<QPushButton>("Accept all"));
        QCOMPARE(triage.verdicts(), QStringList(2, "accepted"));
        QCOMPARE(triage.explorer().undoStack().count(), 1);
    }

    void pinsByKeysAndByDragging() {
        const Triage triage;
        triage.select("Router::enqueue");
        const Spot priority = triage.spotOf(Side::Trained, "priority > 97");
        const Spot size = triage.spotOf(Side::Today, "size() > 100");
        const std::vector<std::uint64_t> counts = triage.explorer().selectedFunction()->blockCounts;
        click(triage.code->viewport(), triage.code->rectOf(priority));
        triage.type(Qt::Key_P);
        VERIFY_CONTAINS(triage.text(), "Choose its partner");
        triage.type(Qt::Key_Escape);
        QVERIFY(!triage.code->pinning());

        click(triage.code->viewport(), triage.code->rectOf(priority));
        triage.type(Qt::Key_P);
        triage.type(Qt::Key_Home);
        for (int row = 0; row < size.row && triage.code->current() != size; ++row)
            triage.type(Qt::Key_Down);
        triage.type(Qt::Key_Return);
        QCOMPARE(triage.sheet()[size].fate, Fate::Pinned);
        VERIFY_CONTAINS(triage.partnerOf(size), "priority > 97");
        VERIFY_CONTAINS(triage.text(), "Pinned by you");
        const auto pinned = triage.decisions().repairs;
        triage.type(Qt::Key_U);
        QVERIFY(triage.decisions() == Decisions());
        QCOMPARE(triage.explorer().selectedFunction()->blockCounts, counts);

        const auto drag = [&triage](Spot from, Spot to) {
            QTest::mousePress(triage.code->viewport(), Qt::LeftButton, {},
                              triage.code->rectOf(from).center());
            QTest::mouseMove(triage.code->viewport(), triage.code->rectOf(to).center());
            QTest::mouseRelease(triage.code->viewport(), Qt::LeftButton, {},
                                triage.code->rectOf(to).center());
            waitUntilIdle();
        };
        drag(size, priority);
        QVERIFY(triage.decisions().repairs == pinned);
        triage.type(Qt::Key_O);
        triage.type(Qt::Key_2);
        drag(triage.spotOf(Side::Trained, "block 0"), triage.spotOf(Side::Today, "calls "));
        QVERIFY(triage.decisions() == Decisions());
        VERIFY_CONTAINS(triage.window().statusBar()->currentMessage(), "only be pinned to a block");
    }

    void picksAnotherFunction() {
        const Triage triage;
        QString likeliest;
        QString promised;
        whenDialogOpens([&](QDialog& dialog) {
            const auto* table = dialog.findChild<Table*>();
            waitUntilIdle();
            likeliest = cellText(table, 0, "Function");
            QTest::keyClicks(table->filterBox(), "hashBody");
            waitUntilIdle();
            QTest::keyClick(table->filterBox(), Qt::Key_Return);
            waitUntilIdle();
            promised = QRegularExpression(R"(\d+% sure)").match(visibleText(&dialog)).captured();
            QTest::keyClick(table->grid(), Qt::Key_Return);
        });
        triage.type(Qt::Key_F);
        QCOMPARE(likeliest, "countTokens");
        QVERIFY2(!promised.isEmpty() && triage.card().split('\n').contains(promised), qPrintable(promised));
        QCOMPARE(triage.decisions().repairs.at(countWords), Decision(Verdict::Accepted, "_Z8hashBodyPKcm"));
        VERIFY_CONTAINS(triage.card(), u"countWords  →  hashBody"_qs);
        VERIFY_CONTAINS(triage.sheet().excerpts.today.lines.front(), "hashBody");
    }

    void groupsLeadToTheEditAndAreDecidedAtOnce() {
        const GitProject project;
        project.edit(
            "include/limit.h", "#define LIMIT(x) (x)\n",
            "static inline int LIMIT(int x) {\n#ifdef SLOW\n    sink = 1;\n#else\n    sink = 2;\n#endif\n"
            "    return x;\n}\n");
        project.edit("src/main.c", "sum += sink", "sum += LIMIT(i)");
        const QString trained = project.commit("Limit both");
        project.trainProgram();
        project.edit("include/limit.h", "    return x;",
                     "    if (sink == -7)\n        sink++;\n    return x;");
        project.editStep();
        project.commit("Guard <b>both</b>");
        const Triage triage({{project.stdPath("shop/build")},
                             {project.stdPath("app.profdata")},
                             {"git:" + trained.toStdString()}});
        const auto* groups = triage.find<Table>("Causes");
        QCOMPARE(columnTexts(groups, "Cause"),
                 QStringList({"All losses", "Edit of LIMIT, limit.h:3", "No shared cause"}));
        triage.type(Qt::Key_G);
        QCOMPARE(columnTexts(triage.queue, "Function"), QStringList({"mix", "scale"}));
        VERIFY_CONTAINS(triage.card(), "It is inlined here");

        // The caller's text is the same. The cursor is on the call, and C shows what changed below it.
        VERIFY_CONTAINS(triage.sheet()[*triage.code->current()].text, "LIMIT(i)");
        triage.type(Qt::Key_C);
        const Spot added = triage.spotOf(Side::Today, "sink == -7");
        QVERIFY(triage.sheet()[added].isEdited);
        QCOMPARE(triage.sheet()[added].count, 4000U);
        for (const Side side : bothSides) {
            VERIFY_CONTAINS(triage.sheet().describe(triage.spotOf(side, "sink = 1")), "left this branch out");
            QVERIFY(triage.sheet()[triage.spotOf(side, "sink = 2")].leftOut.isEmpty());
        }
        triage.type(Qt::Key_C);
        VERIFY_CONTAINS(triage.sheet().excerpts.today.lines.front(), "mix");

        const std::uint64_t recovered = triage.weight(State::Recovered);
        triage.type(Qt::Key_R, Qt::AltModifier);
        QCOMPARE(triage.verdicts(), QStringList(2, "rejected"));
        QCOMPARE(columnTexts(groups, "Open"), QStringList({"1/3", "0/2", "1"}));
        QCOMPARE(triage.explorer().undoStack().count(), 1);
        triage.type(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(triage.weight(State::Recovered), recovered);
        // A verdict on one loss outlasts that on its group.
        triage.type(Qt::Key_R);
        click(triage.find<QPushButton>("Accept group"));
        QCOMPARE(triage.verdicts(), QStringList({"rejected", "accepted"}));
        triage.type(Qt::Key_O, Qt::AltModifier);
        QVERIFY(triage.decisions() == Decisions());

        triage.find<QComboBox>("Group by")->setCurrentText("by commit");
        waitUntilIdle();
        clickRow(groups, 1);
        VERIFY_CONTAINS(cellText(groups, 1, "Cause"), " Guard <b>both</b>");
        QCOMPARE(triage.verdicts().size(), 3);
    }

    void theCommandLineRepeatsTheProject() {
        const Triage triage;
        triage.type(Qt::Key_R);
        triage.saveAs(box_.path("work é.pgolens"));
        QVERIFY(triage.explorer().undoStack().isClean());
        QVERIFY(!box_.read("work é.pgolens").contains("\"/"));
        answerFileDialog(box_.path("window.proftext"));
        triage.type(Qt::Key_E, Qt::ControlModifier | Qt::ShiftModifier);

        const Inputs inputs = countsOnly();
        const auto repair = [&](const QStringList& more) {
            return box_
                .pgolens(QStringList{"repair", inputs.code[0].c_str(), "-p", inputs.profiles[0].c_str(),
                                     "--baseline", inputs.baselines[0].c_str(), "--text", "-o", "-"} +
                         more)
                .out;
        };
        QCOMPARE(repair({"--decisions", "work é.pgolens"}), box_.read("window.proftext"));
        VERIFY_CONTAINS(box_.read("window.proftext"), "\n_Z10countWordsRK6Buffer\n");
        QVERIFY(!repair({}).contains("countWords"));
    }

    void decisionsOutlastARebuildAndAreListedWhenUnused() {
        const Triage triage;
        triage.type(Qt::Key_R);
        const auto* unused = triage.find<Table>("No longer apply");
        QVERIFY(!unused->isVisible());
        Inputs reverted = countsOnly();
        reverted.code = reverted.baselines;
        triage.explorer().changeInputs(reverted);
        waitUntilIdle();
        VERIFY_CONTAINS(triage.text(), "nothing to triage");
        QCOMPARE(columnTexts(unused, "Function"), QStringList{"countWords"});
        triage.saveAs(box_.path("reverted.pgolens"));
        VERIFY_CONTAINS(box_.read("reverted.pgolens"), "countWords");
        press(unused->grid(), Qt::Key_Delete);
        QVERIFY(triage.decisions() == Decisions());
        triage.type(Qt::Key_Z, Qt::ControlModifier);

        triage.explorer().changeInputs(countsOnly());
        waitUntilIdle();
        QCOMPARE(triage.verdicts(), QStringList({"rejected", "open", "open"}));
        QVERIFY(!unused->isVisible());
        // The file still names the other code.
        QVERIFY(!triage.explorer().undoStack().isClean());
    }

    void unsavedDecisionsSurviveACrash() {
        QString left;
        {
            const Triage first;
            first.type(Qt::Key_R);
            QVERIFY(Triage().decisions() == Decisions());
            left = leaveDraftBehind();
        }
        {
            const Triage next;
            QCOMPARE(next.verdicts(), QStringList({"rejected", "open", "open"}));
            answerQuestion(QMessageBox::Cancel);
            QVERIFY(!next.window().close());
            answerQuestion(QMessageBox::Discard);
            QVERIFY(next.window().close());
        }
        QVERIFY(draftFolder().isEmpty());

        QFile damaged(left);
        QVERIFY(damaged.open(QIODevice::WriteOnly) && damaged.write(R"({"pgolens": 1, )") > 0 &&
                damaged.flush());
        const TestWindow last;
        last.explorer().open(countsOnly());
        waitUntilIdle();
        VERIFY_CONTAINS(last.errors().join(""), left);
        QVERIFY(damaged.exists());
    }

    void savingLosesNoDecisionOfTheFile() {
        const QString path = box_.path("shared.pgolens");
        const Triage triage;
        triage.saveAs(path);
        const DecisionKey other = {ProfileKind::Sample, "from_elsewhere"};
        must(writeProject({countsOnly(), {{{other, {Verdict::Ignored}}}}}, path.toStdString()));
        triage.type(Qt::Key_R);
        triage.type(Qt::Key_S, Qt::ControlModifier);
        const Decisions both = {{{countWords, {Verdict::Rejected}}, {other, {Verdict::Ignored}}}};
        QVERIFY(must(readProject(path.toStdString())).decisions == both);
        VERIFY_CONTAINS(cellText(triage.find<Table>("No longer apply"), 0, "Why"), "sample profile is open");

        const QByteArray conflict =
            box_.read("shared.pgolens").replace("  \"decisions", "<<<<<<< HEAD\n  \"decisions");
        box_.write("shared.pgolens", conflict);
        triage.type(Qt::Key_A);
        answerQuestion(QMessageBox::Save);
        QVERIFY(!triage.window().close());
        VERIFY_CONTAINS(triage.errors().join(""), path + ": the project is damaged");
        QCOMPARE(box_.read("shared.pgolens"), conflict);
        triage.saveAs(box_.path("rescued.pgolens"));
        const Triage again;
        again.openProject(box_.path("rescued.pgolens"));
        QCOMPARE(again.verdicts(), QStringList({"rejected", "accepted", "open"}));
    }
};

QTEST_MAIN(TriageViewTest)
#include "TriageViewTest.moc"
