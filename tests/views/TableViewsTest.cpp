#include "app/gui/dialogs/PathEditors.h"
#include "tests/support/Sandbox.h"
#include "tests/widgets/Gestures.h"
#include "tests/widgets/TestWindow.h"
#include "views/allocations/LifetimePlot.h"

#include <QTest>
#include <QtWidgets>

using namespace pgolens;
using namespace pgolens::test;

namespace {

constexpr const char* valueProfile = R"(:ir
caller
1
1
1000
# Value kinds
2
0
1
5
first:700
second:200
** External Symbol **:60
third:30
fourth:10
1
1
2
9:30
8:10

first
1
1
700

second
1
1
200
)";

QByteArray context(const char* leaf, const char* caller, int bytes, int lifetimeMs, int density) {
    return QString(R"(      - Callstack:
          - { Function: %1, LineOffset: 1, Column: 2, IsInlineFrame: false }
          - { Function: %2, LineOffset: 3, Column: 4, IsInlineFrame: false }
        MemInfoBlock:
          AllocCount: 2
          TotalSize: %3
          TotalLifetime: %4
          TotalLifetimeAccessDensity: %5
)")
        .arg(leaf, caller)
        .arg(bytes)
        .arg(2 * lifetimeMs)
        .arg(2 * density)
        .toUtf8();
}

QByteArray memoryProfile() {
    return "---\nHeapProfileRecords:\n  - GUID: make\n    AllocSites:\n" +
           context("make", "keep", 4096, 300'000, 1) + context("make", "churn", 2048, 10, 50'000) +
           "  - GUID: load\n    AllocSites:\n" + context("load", "main", 512, 20'000, 1) + "...\n";
}

Inputs alone(const QString& profile) {
    return {.profiles = {profile.toStdString()}};
}

} // namespace

/// The overview, the value sites and the allocations.
class TableViewsTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void overviewLeadsToTheWorstFunction() {
        const TestWindow window(exampleInputs());
        const View* overview = window.showView("overview");
        const Analysis& analysis = *window.explorer().analysis();
        const QString text = visibleText(overview);
        VERIFY_CONTAINS(text, analysis.health.c_str());
        VERIFY_CONTAINS(text, "Hot threshold");

        const auto* losses = window.find<Table>("Costliest losses");
        QCOMPARE(cellText(losses, 0, "Function"), cellText(window.find<Table>("Functions"), 0, "Function"));
        clickRow(losses, 0);
        QTest::keyClick(losses->grid(), Qt::Key_Down);
        waitUntilIdle();
        QCOMPARE(window.find<Table>("Functions")->grid()->currentIndex().row(), 1);
    }

    void overviewShowsEveryDiagnosis() {
        const TestWindow window(exampleInputs());
        Analysis analysis = *window.explorer().analysis();
        analysis.diagnoses.clear();
        for (const std::string id : {"first", "second", "third"})
            analysis.diagnoses.push_back({id,
                                          "<b>cause</b> " + id,
                                          "remedy " + id,
                                          analysis.match().weights.total() / 4,
                                          {FunctionId(3), FunctionId(1)}});
        window.explorer().adopt({analysis}, exampleInputs());
        const View* overview = window.showView("overview");
        VERIFY_CONTAINS(visibleText(overview), "<b>cause</b> second");
        VERIFY_CONTAINS(visibleText(overview), "25.0% of the weight");
        QVERIFY(!visibleText(overview).contains("third"));
        click(window.find<QToolButton>("More findings"));
        VERIFY_CONTAINS(visibleText(overview), "remedy third");
        for (const int expected : {3, 1, 3}) {
            click(window.find<QToolButton>("Functions of third"));
            QCOMPARE(window.explorer().selection().function, FunctionId(expected));
        }
    }

    void overviewsButtonsLeadFromAProfileToItsRepair() {
        const Sandbox sandbox;
        const Inputs example = exampleInputs();
        const TestWindow window({.profiles = {example.profiles.front()}});
        const auto add = [&](const char* button, const char* list, const std::string& path) {
            whenDialogOpens([=](QDialog& dialog) {
                dialog.findChild<PathList*>(list)->add({path.c_str()});
                dialog.accept();
            });
            click(window.find<QPushButton>(button));
        };
        add("Add the code…", "Code", example.code.front());
        add("Add a baseline…", "Baseline", example.baselines.front());
        QVERIFY(window.explorer().analysis()->baseline);
        answerFileDialog(sandbox.path("fixed.profdata"));
        click(window.find<QPushButton>("Save the repaired profile…"));
        VERIFY_CONTAINS(sandbox.must({"llvm-profdata-22", "show", "--all-functions", "fixed.profdata"}).out,
                        "countTokens");
    }

    void everyKindOfProfileFillsTheViews_data() {
        QTest::addColumn<QString>("profile");
        for (const char* profile :
             {"instr.profdata", "sample.prof", "probe.prof", "cs.prof", "memprof.profdata"})
            QTest::newRow(profile) << profile;
    }

    void everyKindOfProfileFillsTheViews() {
        SKIP_WITHOUT_SHARED_DATA();
        QFETCH(QString, profile);
        Inputs inputs = corpusInputs("boost", "old/" + profile);
        inputs.codeOptions.include = {"*shapes*"};
        const TestWindow window;
        for (const Inputs& each : {inputs, Inputs{.profiles = inputs.profiles}}) {
            window.explorer().open(each);
            window.showView("overview");
            QCOMPARE(window.find<Table>("Costliest losses")->model()->rowCount(), 10);
            // The corpus's MemProf profiles name no callees.
            const bool isMemory = profile.startsWith("memprof");
            if (!isMemory) {
                window.showView("values");
                clickRow(window.find<Table>("Value sites"), 0);
                QVERIFY(window.explorer().selection().site);
                QVERIFY(window.find<Table>("Targets")->model()->rowCount() > 0);
            }
            QCOMPARE(window.showView("allocations")->notice().isEmpty(), isMemory);
            QCOMPARE(window.find<Table>("Stack")->model()->rowCount() > 0, isMemory);
        }
        QCOMPARE(window.errors(), QStringList());
    }

    void instancesOfATemplateAreToldApart() {
        const Sandbox sandbox;
        const TestWindow window(alone(
            sandbox.write("samples", "main:40:1\n 2.3: 40 _Z3runI6CircleEvv:30 _Z3runI6SquareEvv:10\n")));
        window.showView("values");
        QCOMPARE(columnTexts(window.find<Table>("Value sites"), "Place"), QStringList{"+2.3"});
        QCOMPARE(columnTexts(window.find<Table>("Targets"), "Target"),
                 QStringList({"run<…> [Circle]", "run<…> [Square]"}));
    }

    void overviewsCommandRepairsTheProfile() {
        const Sandbox sandbox;
        const TestWindow window(exampleInputs());
        const QString before = QDir::currentPath();
        QDir::setCurrent(sandbox.path());
        window.trigger("Reload");
        QDir::setCurrent(before);
        QTest::mouseClick(window.find<QPushButton>("Copy the command"), Qt::LeftButton);
        sandbox.must({"sh", "-c", QApplication::clipboard()->text()}, {"PATH=" + buildPath("bin")});
        VERIFY_CONTAINS(
            sandbox.must({"llvm-profdata-22", "show", "--all-functions", "repaired.profdata"}).out,
            "countTokens");
    }

    void overviewOfAProfileAlone() {
        const Sandbox sandbox;
        const TestWindow window(alone(sandbox.write("values.txt", valueProfile)));
        const QString text = visibleText(window.showView("overview"));
        VERIFY_CONTAINS(text, "Heaviest functions");
        VERIFY_CONTAINS(text, "1,900 counts");
        QCOMPARE(columnTexts(window.find<Table>("Costliest losses"), "Share"),
                 QStringList({"52.6%", "36.8%", "10.5%"}));
    }

    void targetsAreMarked() {
        const Sandbox sandbox;
        const TestWindow window(alone(sandbox.write("values.txt", valueProfile)));
        window.showView("values");
        const auto* sites = window.find<Table>("Value sites");
        const auto* targets = window.find<Table>("Targets");
        QCOMPARE(columnTexts(sites, "Kind"), QStringList({"indirect call", "memory size"}));
        clickRow(sites, 0);
        QCOMPARE(columnTexts(targets, "Share"), QStringList({"70.0%", "20.0%", "6.0%", "3.0%", "1.0%"}));
        QCOMPARE(columnTexts(targets, "Notes").mid(0, 3),
                 QStringList({"promoted", "promoted", "unresolved"}));
        VERIFY_CONTAINS(cellText(targets, 3, "Notes"), "cut off");

        QTest::keyClick(sites->grid(), Qt::Key_Down);
        waitUntilIdle();
        QCOMPARE(columnTexts(targets, "Target"), QStringList({"9–15 bytes", "8 bytes"}));

        QTest::keyClick(window.find<QComboBox>("Kind of site"), Qt::Key_Down);
        waitUntilIdle();
        QCOMPARE(columnTexts(sites, "Kind"), QStringList{"indirect call"});
        clickRow(targets, 1);
        QTest::keyClick(targets->grid(), Qt::Key_Return);
        QCOMPARE(window.explorer().selectedFunction()->name.str(), "second");
    }

    void sampledCallsHaveTargets() {
        const Sandbox sandbox;
        const TestWindow window(
            alone(sandbox.write("samples", "main:100:1\n 2: 40 left:30 right:10\n 3: 60\n")));
        window.showView("values");
        QCOMPARE(columnTexts(window.find<Table>("Value sites"), "Place"), QStringList{"+2"});
        QCOMPARE(columnTexts(window.find<Table>("Targets"), "Target"), QStringList({"left", "right"}));
        VERIFY_CONTAINS(window.showView("allocations")->notice(), "Only a MemProf profile");
    }

    void memProfCalleesAreMarkedSynthetic() {
        const Sandbox sandbox;
        const TestWindow window(alone(sandbox.write("memory.yaml", R"(---
HeapProfileRecords:
  - GUID: caller
    AllocSites: []
    CallSites:
      - Frames: [ { Function: caller, LineOffset: 3, Column: 5, IsInlineFrame: false } ]
        CalleeGuids: [ 0x1, 0x2 ]
...
)")));
        window.showView("values");
        QCOMPARE(columnTexts(window.find<Table>("Value sites"), "Count"), QStringList("synthetic"));
        QCOMPARE(columnTexts(window.find<Table>("Targets"), "Notes").filter("synthetic").size(), 2);
    }

    void contextsAreGroupedBySite() {
        const Sandbox sandbox;
        const TestWindow window(alone(sandbox.write("memory.yaml", memoryProfile())));
        window.showView("allocations");
        const auto* sites = window.find<Table>("Allocation sites");
        const auto* contexts = window.find<Table>("Contexts");
        QCOMPARE(columnTexts(sites, "Bytes"), QStringList({"6.00 KiB", "512 B"}));
        QCOMPARE(columnTexts(sites, "Hint"), QStringList({"ambiguous", "not cold"}));
        QCOMPARE(columnTexts(contexts, "Reached through"), QStringList({"keep+3", "churn+3"}));
        QCOMPARE(columnTexts(contexts, "Class"), QStringList({"cold", "not cold"}));
        QCOMPARE(columnTexts(contexts, "Lifetime"), QStringList({"300 s", "10 ms"}));
        QCOMPARE(columnTexts(contexts, "Density"), QStringList({"0.01", "500"}));

        auto* plot = window.find<LifetimePlot>("Lifetime plot");
        QTest::mouseClick(plot, Qt::LeftButton, {}, plot->pixelOf(20, 0.01).toPoint());
        waitUntilIdle();
        QCOMPARE(columnTexts(contexts, "Lifetime"), QStringList{"20 s"});
        QCOMPARE(columnTexts(window.find<Table>("Stack"), "Place"), QStringList({"+1:2", "+3:4"}));
    }

    void movingAThresholdMatchesAgain() {
        const Sandbox sandbox;
        const TestWindow window(alone(sandbox.write("memory.yaml", memoryProfile())));
        window.showView("allocations");
        const auto* sites = window.find<Table>("Allocation sites");
        auto* plot = window.find<LifetimePlot>("Lifetime plot");
        const QPoint target = plot->pixelOf(5, 10).toPoint();
        QTest::mousePress(plot, Qt::LeftButton, {}, plot->pixelOf(200, 10).toPoint());
        QTest::mouseMove(plot, target);
        QTest::mouseRelease(plot, Qt::LeftButton, {}, target);
        waitUntilIdle();
        QCOMPARE(cellText(sites, 1, "Hint"), "cold");
        QVERIFY(std::abs(window.explorer().match()->options.coldLifetime - 5) < 0.5);
        VERIFY_CONTAINS(window.find<QLabel>("Cold share")->text(), "2 of 3");

        for (int step = 0; step < 3; ++step)
            QTest::keyClick(plot, Qt::Key_Right);
        waitUntilIdle();
        QCOMPARE(cellText(sites, 1, "Hint"), "not cold");

        auto* lifetime = window.find<QDoubleSpinBox>("Cold lifetime");
        lifetime->selectAll();
        QTest::keyClicks(lifetime, "301\r");
        waitUntilIdle();
        QCOMPARE(columnTexts(sites, "Hint"), QStringList({"not cold", "not cold"}));
    }

    void aLostContextShowsItsFailingFrame() {
        const TestWindow window(exampleInputs());
        click(window.showView("allocations")->findChild<QPushButton*>("Switch profile"));
        const std::vector<AllocationMatch>& contexts = window.explorer().match()->allocations;
        const auto lost =
            llvm::find_if(contexts, [](const AllocationMatch& each) { return each.failingFrame; });
        QVERIFY(lost != contexts.end());
        window.explorer().select(
            {.function = lost->function, .allocation = AllocationId(lost - contexts.begin())});
        waitUntilIdle();
        QCOMPARE(window.find<Table>("Stack")->currentRow(), *lost->failingFrame);
        VERIFY_CONTAINS(window.find<QTextBrowser>("Why")->toPlainText(), lost->cause.str().c_str());
    }
};

QTEST_MAIN(TableViewsTest)
#include "TableViewsTest.moc"
