#include "tests/support/CountedProgram.h"
#include "tests/support/Matching.h"
#include "tests/widgets/Gestures.h"
#include "tests/widgets/TestWindow.h"
#include "views/drawing/DiagramCanvas.h"

#include <QTest>
#include <QtWidgets>

using namespace pgolens;
using namespace pgolens::test;

namespace {

/// A window that shows the call graph.
struct Shown : TestWindow {
    explicit Shown(const Inputs& inputs) : TestWindow(inputs) { showView("callgraph"); }

    const Diagram& diagram() const { return canvas->picture()->diagram; }
    std::uint32_t node(const std::string& title) const {
        const auto found = std::ranges::find(diagram().nodes, title, &DiagramNode::title);
        if (found == diagram().nodes.end())
            qFatal("no node is called %s", title.c_str());
        return found - diagram().nodes.begin();
    }
    QStringList titles() const {
        QStringList titles;
        for (const DiagramNode& drawn : diagram().nodes)
            titles << drawn.title.c_str();
        titles.sort();
        return titles;
    }
    QString selected() const { return explorer().selectedFunction()->name.str().c_str(); }
    QString legend() const { return find<QWidget>("Call graph legend")->accessibleDescription(); }

    DiagramCanvas* canvas = find<DiagramCanvas>("Call graph");
};

} // namespace

class CallGraphViewTest : public QObject {
    Q_OBJECT
    Sandbox box_;
    Inputs counted_;

private Q_SLOTS:
    void initTestCase() { counted_ = countedProgram(box_); }

    void mouseAndKeysMoveTheSelection() {
        const Shown shown(counted_);
        QCOMPARE(shown.titles(), (QStringList{"down", "edited", "leaf", "main", "middle", "other"}));
        VERIFY_CONTAINS(shown.legend(), "indirect");
        click(shown.canvas, shown.canvas->boxOf(shown.node("leaf")));
        QCOMPARE(shown.selected(), "leaf");
        press(shown.canvas, Qt::Key_Up);
        QCOMPARE(shown.selected(), "middle");
        press(shown.canvas, Qt::Key_Home);
        QCOMPARE(shown.selected(), "main");
        QSet<QString> visited;
        for (int step = 0; step < 6; ++step) {
            press(shown.canvas, Qt::Key_Right);
            visited << shown.selected();
        }
        QCOMPARE(visited.size(), 6);
        shown.select("edited");
        QCOMPARE(shown.canvas->current(), shown.node("edited"));
        VERIFY_CONTAINS(toolTipAt(shown.canvas, shown.canvas->boxOf(shown.node("edited"))),
                        "stale: its control flow changed");
    }

    void focusExpandAndCollapse() {
        const Shown shown(counted_);
        doubleClick(shown.canvas, shown.canvas->boxOf(shown.node("other")));
        QCOMPARE(shown.titles(), (QStringList{"main", "other"}));
        press(shown.canvas, Qt::Key_Up);
        press(shown.canvas, Qt::Key_E);
        QCOMPARE(shown.titles(), (QStringList{"down", "edited", "main", "middle", "other"}));
        press(shown.canvas, Qt::Key_C);
        QCOMPARE(shown.titles().size(), 2);
        shown.select("middle");
        press(shown.find<QSpinBox>("Callees"), Qt::Key_Down);
        QCOMPARE(shown.titles(), (QStringList{"leaf", "main", "middle"}));
        press(shown.canvas, Qt::Key_F);
        QCOMPARE(shown.titles().size(), 6);
    }

    void zoomBringsTheInset() {
        const Shown shown(counted_);
        QVERIFY(shown.canvas->inset().isEmpty());
        for (int step = 0; step < 6; ++step)
            press(shown.canvas, Qt::Key_Plus);
        const QRectF inset = shown.canvas->inset();
        click(shown.canvas, QRectF(inset.topLeft(), QSizeF(4, 4)));
        const QRectF before = shown.canvas->boxOf(0);
        click(shown.canvas, QRectF(inset.bottomRight(), QSizeF(-4, -4)));
        QVERIFY(shown.canvas->boxOf(0).top() < before.top());
        press(shown.canvas, Qt::Key_0);
        QVERIFY(shown.canvas->inset().isEmpty());
    }

    void layoutCanBeCancelledAndTriedAgain() {
        const Shown shown(counted_);
        auto* cancel = shown.find<View>("callgraph")->findChild<QToolButton*>("Cancel layout");
        connect(cancel->defaultAction(), &QAction::visibleChanged, cancel, &QToolButton::click,
                Qt::SingleShotConnection);
        shown.find<QSpinBox>("Nodes")->setValue(2);
        waitUntilIdle();
        QCOMPARE(shown.canvas->accessibleDescription(), "The layout was cancelled.");
        click(shown.find<View>("callgraph")->findChild<QToolButton*>("Lay out again"));
        VERIFY_CONTAINS(shown.legend(), "of 7 functions");
    }

    void exportWritesWhatIsShown() {
        const Shown shown(counted_);
        answerFileDialog(box_.path("shown.svg"));
        press(shown.canvas, Qt::Key_X);
        VERIFY_CONTAINS(box_.read("shown.svg"), ">middle</text>");
    }

    void anAllocationLightsItsContexts() {
        const Shown shown(exampleInputs());
        shown.showProfile(ProfileKind::MemProf);
        press(shown.canvas, Qt::Key_0);
        click(shown.canvas, shown.canvas->boxOf(shown.node("256 KiB · cold")));
        QVERIFY(shown.explorer().selection().allocation);
        const std::vector<bool>& lit = shown.canvas->spotlight().nodes;
        QVERIFY(lit.at(shown.node("main")) && lit.at(shown.node("Router")));
        QVERIFY(!lit.at(shown.node("reserve")));
    }

    void markupInANameStaysText() {
        const Shown shown({.profiles = {box_.write("odd.prof", "a&lt\"<b:1:1\n 1: 1\n").toStdString()}});
        VERIFY_CONTAINS(toolTipAt(shown.canvas, shown.canvas->boxOf(0)), "a&lt\"<b");
    }

    void coloursFollowTheSecondProfile() {
        const Shown shown(nestedSamples(box_));
        shown.explorer().setComparison(std::make_shared<Match>(
            matchFiles({}, box_.write("second.prof", "main:9:1\n 1: 9\nwork:1:1\n 1: 1\n"))));
        waitUntilIdle();
        QCOMPARE(shown.diagram().nodes[shown.node("main")].details.front(), "11.0% → 90.0%");
        VERIFY_CONTAINS(shown.legend(), "colder in the second profile");
        click(shown.find<View>("callgraph")->findChild<QCheckBox*>("difference"), QRectF(4, 4, 8, 12));
        VERIFY_CONTAINS(shown.diagram().nodes[shown.node("main")].details.front().c_str(), "11.0% own");
    }
};

QTEST_MAIN(CallGraphViewTest)
#include "CallGraphViewTest.moc"
