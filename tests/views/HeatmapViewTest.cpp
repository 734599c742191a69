#include "tests/support/CountedProgram.h"
#include "tests/support/Matching.h"
#include "tests/widgets/Gestures.h"
#include "tests/widgets/TestWindow.h"
#include "views/drawing/DiagramCanvas.h"
#include "views/heatmap/CodeView.h"
#include "views/heatmap/TreemapChart.h"
#include "views/theme/Theme.h"

#include <QTest>
#include <QtWidgets>

using namespace pgolens;
using namespace pgolens::test;

namespace {

/// A window that shows one level of the heatmap.
struct Shown : TestWindow {
    Shown(const Inputs& inputs, const QString& pane) : TestWindow(inputs) { showView(pane); }

    QRectF tile(llvm::StringRef name) const {
        return treemap->tileOf(
            treemap->data()->tree.leaves[explorer().functionIndex()->find(guidOf(name)).index()]);
    }
    QColor colorOf(llvm::StringRef name) const {
        return treemap->grab().toImage().pixelColor(tile(name).bottomRight().toPoint() - QPoint(4, 4));
    }
    QString selected() const { return explorer().selectedFunction()->name.str().c_str(); }

    TreemapChart* treemap = find<TreemapChart>("Treemap");
    CodeView* source = find<CodeView>("Source");
    CodeView* ir = find<CodeView>("IR");
    DiagramCanvas* flow = find<DiagramCanvas>("Control flow");
};

int rowWith(const CodeView* view, const QString& text) {
    for (int row = 0; row < view->rowCount(); ++row)
        if (view->row(row).text.contains(text))
            return row;
    qFatal("no row holds %s: %s", qPrintable(text), qPrintable(view->accessibleDescription()));
}

} // namespace

class HeatmapViewTest : public QObject {
    Q_OBJECT
    Sandbox box_;
    Inputs counted_;

private Q_SLOTS:
    void initTestCase() { counted_ = countedProgram(box_); }

    void treemapSelectsAndZooms() {
        const Shown shown(counted_, "treemap");
        QCOMPARE(shown.colorOf("leaf"), theme().loss(0));
        click(shown.treemap, shown.tile("middle"));
        QCOMPARE(shown.selected(), "middle");
        VERIFY_CONTAINS(toolTipAt(shown.treemap, shown.tile("middle")), "100 counts");
        click(shown.treemap, shown.tile("leaf"));
        press(shown.treemap, Qt::Key_Right);
        QVERIFY(shown.tile(shown.selected().toStdString()).left() > shown.tile("leaf").right());
        doubleClick(shown.treemap, shown.tile("leaf"));
        QCOMPARE(shown.treemap->nameOf(shown.treemap->zoomed()), "main.c");
        press(shown.treemap, Qt::Key_Backspace);
        QCOMPARE(shown.treemap->zoomed(), SourceId(0));
    }

    void treemapAndSourceFollowADecision() {
        const Shown shown(exampleInputs(), "treemap");
        const FunctionId function = shown.select("Redactor::apply");
        const std::string name = shown.selected().toStdString();
        const int line = int((*shown.explorer().match())[function].position.line);
        QCOMPARE(shown.source->row(line).state, State::Recovered);
        Decisions decisions;
        decisions.repairs[{ProfileKind::Instr, name}].verdict = Verdict::Rejected;
        shown.explorer().decide("Reject", decisions);
        waitUntilIdle();
        QCOMPARE(shown.colorOf(name), theme().loss(1));
        QCOMPARE(shown.source->row(line).count, "?");
        shown.showView("source");
        VERIFY_CONTAINS(cellText(shown.find<Table>("Lands nowhere"), 0, "In the profile"), "counters");
    }

    void sourceMarksTheCountsThatAreEstimated() {
        const Shown shown(exampleInputs(), "source");
        const FunctionId function = shown.select("Redactor::apply");
        const int first = int((*shown.explorer().match())[function].position.line) - 1;
        // The trained branch and its code stand on the fourth and fifth line, and the new ones below them.
        const CodeRow measured = shown.source->row(first + 4);
        const CodeRow estimated = shown.source->row(first + 6);
        QCOMPARE(measured.count, "89.9k");
        QVERIFY2(estimated.count.startsWith(u'≈'), qPrintable(estimated.count));
        VERIFY_CONTAINS(estimated.description, "estimated");
    }

    void treemapShowsTheDifferenceOfProfilesAlone() {
        const Shown shown(nestedSamples(box_), "treemap");
        shown.explorer().setComparison(
            std::make_shared<Match>(matchFiles({}, box_.write("second.prof", "main:9:1\n 1: 9\n"))));
        waitUntilIdle();
        QCOMPARE(shown.colorOf("main"), theme().difference(1));
        QCOMPARE(shown.colorOf("scan"), theme().difference(-1));
        shown.showView("ir");
        QCOMPARE(shown.ir->accessibleDescription(), "Open the code too, to see its IR.");
    }

    void sourceShowsCountsAndInlinedHeaders() {
        const Shown shown(counted_, "source");
        shown.select("leaf");
        QCOMPARE(shown.source->row(rowWith(shown.source, "sink = square(x)")).count, "25");
        QVERIFY(shown.source->row(rowWith(shown.source, "middle(i)")).isForeign);
        press(shown.source, Qt::Key_H);
        QCOMPARE(shown.explorer().selection().line, 5U);
        press(shown.find<QComboBox>("excerpts"), Qt::Key_Down);
        QCOMPARE(shown.source->row(rowWith(shown.source, "x * x + 3")).count, "25");
        press(shown.find<QComboBox>("excerpts"), Qt::Key_Up);
        click(shown.source->viewport(), shown.source->rectOf(rowWith(shown.source, "middle(i)")));
        QCOMPARE(shown.selected(), "main");
    }

    void theSmallestTilesCanBeZoomedInto() {
        QByteArray profile = "large:60000:1\n 1: 60000\n";
        for (int index = 0; index < 400; ++index)
            profile += "f" + QByteArray::number(index) + "&lt<b:1:1\n 1: 1\n";
        const Shown shown({.profiles = {box_.write("tail.prof", profile).toStdString()}}, "treemap");
        doubleClick(shown.treemap, shown.tile("large"));
        QVERIFY(shown.tile("f7&lt<b").isEmpty());
        press(shown.treemap, Qt::Key_Right);
        VERIFY_CONTAINS(shown.treemap->accessibleDescription(), "400 more");
        press(shown.treemap, Qt::Key_Return);
        VERIFY_CONTAINS(toolTipAt(shown.treemap, shown.tile("f7&lt<b")), "f7&lt<b");
        click(shown.treemap, shown.tile("f7&lt<b"));
        shown.select("large");
        QVERIFY(!shown.tile("large").isEmpty());
    }

    void sourceIsColouredByTheSecondProfile() {
        const Shown shown(
            {.code = counted_.code,
             .profiles = {box_.write("first.prof", "leaf:100:1\n 1: 90\n 2: 10\n").toStdString()}},
            "source");
        shown.explorer().setComparison(std::make_shared<Match>(
            matchFiles({box_.path("ir")}, box_.write("second.prof", "leaf:10:1\n 1: 6\n 2: 4\n"))));
        shown.select("leaf");
        QCOMPARE(shown.source->row(5).change, 1.0);
        VERIFY_CONTAINS(shown.source->row(4).description, "90.0% → 60.0%");
        click(shown.find<View>("heatmap")->findChild<QCheckBox*>("difference"), QRectF(4, 4, 8, 12));
        QVERIFY(!shown.source->row(5).change);
    }

    void findWalksThroughTheMatches() {
        const Shown shown(counted_, "source");
        shown.select("leaf");
        click(shown.source->viewport(), shown.source->rectOf(4));
        shown.source->setFocus();
        QTest::keyClick(shown.source, Qt::Key_F, Qt::ControlModifier);
        auto* search = shown.find<QLineEdit>("Find: Source");
        QVERIFY(search->hasFocus());
        search->setText("leaf.x");
        waitUntilIdle();
        QCOMPARE(shown.selected(), "middle");
        press(search, Qt::Key_Return);
        QCOMPARE(shown.selected(), "edited");
        search->setText("absent(");
        waitUntilIdle();
        QCOMPARE(search->accessibleDescription(), "Not found");
        press(search, Qt::Key_Escape);
        QVERIFY(!search->isVisible());
    }

    void movedSourcesAreFoundUnderARoot() {
        const Sandbox box;
        const Inputs inputs = countedProgram(box);
        box.write("moved/main.c", "\xEF\xBB\xBF" + box.read("main.c").replace('\n', "\r\n"));
        QFile::remove(box.path("main.c"));
        const Shown shown(inputs, "source");
        shown.select("leaf");
        VERIFY_CONTAINS(visibleText(shown.find<View>("heatmap")), "main.c was not found");
        QCOMPARE(shown.source->row(5).count, "25");
        answerFileDialog(box.path("moved"));
        click(shown.find<QToolButton>("Locate…"));
        QCOMPARE(shown.source->row(0).text, "#include \"square.h\"");
    }

    void irAndSourceAreLinked() {
        const Shown shown(counted_, "ir");
        shown.select("leaf");
        QCOMPARE(shown.ir->row(rowWith(shown.ir, "entry:")).count, "120");
        VERIFY_CONTAINS(shown.ir->row(rowWith(shown.ir, "branch_weights")).text, "25, 95");
        click(shown.source->viewport(), shown.source->rectOf(5));
        QVERIFY(shown.ir->isLinked(rowWith(shown.ir, "store volatile")));
        QVERIFY(!shown.ir->isLinked(rowWith(shown.ir, "icmp")));
        click(shown.ir->viewport(), shown.ir->rectOf(rowWith(shown.ir, "mul ")));
        VERIFY_CONTAINS(shown.source->row(shown.source->current()).text, "x * x + 3");
    }

    void controlFlowAndSourceAreLinked() {
        const Shown shown(counted_, "cfg");
        shown.select("leaf");
        QCOMPARE(shown.flow->picture()->boxes.size(), 3U);
        click(shown.flow, shown.flow->boxOf(1));
        QCOMPARE(shown.source->current(), 5);
        press(shown.source, Qt::Key_Up);
        QCOMPARE(shown.flow->current(), 0U);
        const QString name = shown.flow->picture()->diagram.nodes[1].heading.c_str();
        shown.showView("ir");
        QCOMPARE(shown.ir->row(rowWith(shown.ir, "; " + name + ',')).count, "25");
    }

    void theLargestFunctionOfDuktapeOpensEverywhere() {
        SKIP_WITHOUT_SHARED_DATA();
        const Shown shown(corpusInputs("duktape", "new/instr.profdata"), "cfg");
        shown.select("duk__js_execute_bytecode_inner");
        QCOMPARE(shown.flow->picture()->boxes.size(), 60U);
        VERIFY_CONTAINS(shown.find<QWidget>("Control flow legend")->accessibleDescription(),
                        "The 60 hottest of");
        shown.showView("ir");
        QVERIFY(shown.ir->rowCount() > 3000 && shown.source->rowCount() > 3000);
        press(shown.ir, Qt::Key_End);
        QCOMPARE(shown.ir->row(shown.ir->current()).text, "}");
    }
};

QTEST_MAIN(HeatmapViewTest)
#include "HeatmapViewTest.moc"
