#include "core/project/ProjectFile.h"
#include "tests/support/GitProject.h"
#include "tests/support/TwoRevisions.h"
#include "tests/widgets/Gestures.h"
#include "tests/widgets/TestWindow.h"
#include "views/history/HistoryPlot.h"
#include "views/text/Text.h"
#include "views/triage/sheet/Excerpts.h"

#include <QAbstractItemModelTester>
#include <QLabel>
#include <QPushButton>
#include <QTableView>
#include <QTest>
#include <QTextBrowser>

using namespace pgolens;
using namespace pgolens::test;

namespace {

/// A window whose user has agreed to run the build's commands.
struct TrustingWindow : TestWindow {
    explicit TrustingWindow(const Inputs& inputs) {
        explorer().setCommandApprover([](const CodeList&) { return true; });
        open(inputs);
    }
};

} // namespace

class HistoryViewTest : public QObject {
    Q_OBJECT
    GitProject project_;

    Inputs inputsWith(const std::string& baseline) const {
        return {.code = {project_.stdPath("shop/build")},
                .profiles = {project_.stdPath("app.profdata")},
                .baselines = {baseline}};
    }

private Q_SLOTS:
    void initTestCase() {
        project_.trainProgram();
        project_.snapshot();
        project_.editStep();
        project_.commit("Guard <b>step</b>");
        project_.editMix();
        project_.commit("Check the sum");
        project_.write("shop/README", "A shop.\n");
        project_.commit("Describe it");
    }

    void commitLeadsToItsLosses() {
        const TrustingWindow shown(inputsWith("git:trained"));
        auto* commits = shown.find<Table>("Commits");
        auto* losses = shown.find<Table>("Losses");
        const QAbstractItemModelTester commitsTester(commits->model());
        const QAbstractItemModelTester lossesTester(losses->model());
        shown.showView("history");
        QCOMPARE(columnTexts(commits, "Subject"),
                 (QStringList{"Start", "Guard <b>step</b>", "Check the sum", "Describe it"}));
        const Weights& today = shown.explorer().match()->weights;
        QCOMPARE(cellText(commits, 3, "Taken"), percentText(today.used(), today.total()));
        VERIFY_CONTAINS(shown.find<QLabel>("Verdict")->text(), "No need to train again");
        // The costliest is picked at first.
        QCOMPARE(columnTexts(losses, "Function"), QStringList{"mix"});
        QCOMPARE(cellText(losses, 0, "Lost"), cellText(commits, 2, "Cost"));

        auto* plot = shown.find<HistoryPlot>("History plot");
        click(plot, QRectF(plot->pixelOf(1, 0.5), QSizeF(1, 1)));
        QCOMPARE(commits->currentRow(), 1);
        VERIFY_CONTAINS(visibleText(shown.find<QWidget>("Commit")), "Guard <b>step</b>");
        VERIFY_CONTAINS(shown.find<QTextBrowser>("Changed lines")->toPlainText(), "+ if (x == -3)");
        press(plot, Qt::Key_Left);
        QCOMPARE(losses->model()->rowCount(), 0);
        press(plot, Qt::Key_Right);
        Q_EMIT losses->rowActivated(0);
        waitUntilIdle();
        QVERIFY(shown.explorer().selectedFunction()->name.text().ends_with(";step"));
        QVERIFY(!plot->isVisible());
    }

    void fillsInAndCanBeCancelled() {
        // This step of configuring stalls at the second commit, which is the first to check the sum.
        project_.write("configure",
                       "#!/bin/sh\ngrep -q 'sum == -1' src/main.c && exec sleep 600\nmkdir build; cp " +
                           project_.path("shop/build/compile_commands.json").toUtf8() + " build\n");
        project_.must({"chmod", "+x", "configure"});
        Inputs inputs = inputsWith("git:trained");
        inputs.codeOptions.configure = {project_.stdPath("configure")};
        const TrustingWindow shown(inputs);
        shown.explorer().showView("history");
        auto* verdict = shown.find<QLabel>("Verdict");
        QTRY_COMPARE_WITH_TIMEOUT(verdict->text(), "1 of 3 commits so far.", 120'000);
        for (QAbstractButton* button : verdict->parentWidget()->findChildren<QAbstractButton*>())
            if (button->isVisible() && button->objectName() != "Read again")
                button->click();
        waitUntilIdle();
        QCOMPARE(verdict->text(), "Stopped after 1 of 3 commits.");
        QCOMPARE(columnTexts(shown.find<Table>("Losses"), "Function"), QStringList{"step"});
        QVERIFY(shown.find<QPushButton>("Read again")->isVisible());
    }

    void needsTheTrainedCommit() {
        const TestWindow shown(exampleInputs());
        VERIFY_CONTAINS(shown.showView("history")->notice(), "the commit that was trained");
    }

    void triageHasTheTrainedSource() {
        for (const std::string& baseline : {std::string("git:trained"), project_.stdPath("app.pgosnap")}) {
            Job job;
            const Analysis analysis = must(analyze(inputsWith(baseline), {}, job)).front();
            const Proposal& proposal = proposalFor(analysis, "step");
            const Sides<TextExcerpt> excerpts =
                readExcerpts(analysis, proposal, analysis.recoverer->compare(proposal, {}), {}, nullptr);
            QCOMPARE(excerpts.trained.lines.value(1), "    if (x & 1)");
            QCOMPARE(excerpts.today.lines.value(1), "    if (x == -3)");
        }
    }

    void projectKeepsTheRevision() {
        Project saved = {inputsWith("git:origin/main~2")};
        saved.inputs.codeOptions.configure = {"cmake -B build"};
        must(writeProject(saved, project_.stdPath("shop/app.pgolens")));
        const Inputs inputs = must(readProject(project_.stdPath("shop/app.pgolens"))).inputs;
        QCOMPARE(inputs.baselines, saved.inputs.baselines);
        QCOMPARE(inputs.codeOptions.configure, saved.inputs.codeOptions.configure);
    }
};

QTEST_MAIN(HistoryViewTest)
#include "HistoryViewTest.moc"
