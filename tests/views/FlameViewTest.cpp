#include "tests/support/CountedProgram.h"
#include "tests/widgets/Gestures.h"
#include "tests/widgets/TestWindow.h"
#include "views/flame/FlameChart.h"

#include <QTest>
#include <QtWidgets>

using namespace pgolens;
using namespace pgolens::test;

namespace {

/// A window that shows the flame graph.
struct Shown : TestWindow {
    explicit Shown(const Inputs& inputs) : TestWindow(inputs) { showView("flame"); }

    QRectF bar(llvm::StringRef name) const {
        return chart->barOf(chart->tree()->heaviest[explorer().functionIndex()->find(guidOf(name)).index()]);
    }
    QString selected() const { return explorer().selectedFunction()->name.str().c_str(); }

    FlameChart* chart = find<FlameChart>("Flame graph");
};

} // namespace

class FlameViewTest : public QObject {
    Q_OBJECT
    Sandbox box_;

private Q_SLOTS:
    void barsFollowMouseAndKeys() {
        const Shown shown(nestedSamples(box_));
        const double whole = shown.chart->barOf(ContextId(0)).width();
        QVERIFY(std::abs(shown.bar("parse").width() - 0.7 * whole) < 2);
        click(shown.chart->viewport(), shown.bar("parse"));
        QCOMPARE(shown.selected(), "parse");
        VERIFY_CONTAINS(toolTipAt(shown.chart->viewport(), shown.bar("parse")), "700 samples (70.0%)");
        press(shown.chart, Qt::Key_Up);
        press(shown.chart, Qt::Key_Right);
        QCOMPARE(shown.selected(), "work");
        press(shown.chart, Qt::Key_Return);
        QCOMPARE(shown.bar("work").width(), whole);
        QVERIFY(shown.bar("main").isEmpty());
        press(shown.chart, Qt::Key_Escape);
        doubleClick(shown.chart->viewport(), shown.bar("scan"));
        QCOMPARE(shown.bar("scan").width(), whole);
    }

    void bottomUpStartsFromOwnWeight() {
        const Shown shown(nestedSamples(box_));
        click(shown.find<QToolButton>("bottom-up"));
        click(shown.chart->viewport(), shown.chart->barOf(ContextId(0)));
        press(shown.chart, Qt::Key_Down);
        QCOMPARE(shown.selected(), "scan");
        VERIFY_CONTAINS(shown.chart->accessibleDescription(), "440 samples");
    }

    void aSearchCountsEachStackOnce() {
        const Shown shown(nestedSamples(box_));
        auto* search = shown.find<QLineEdit>("Find frames");
        QTest::keyClicks(search, "PARSE|scan");
        waitUntilIdle();
        VERIFY_CONTAINS(visibleText(shown.find<View>("flame")), "Found in 74.0%");
        press(search, Qt::Key_Return);
        const QString first = shown.selected();
        press(search, Qt::Key_Return);
        QCOMPARE((QSet{first, shown.selected()}), (QSet<QString>{"parse", "scan"}));
        press(search, Qt::Key_Escape);
        QVERIFY(search->text().isEmpty() && shown.chart->hasFocus());
    }

    void framesTooNarrowToDrawCanStillBeReached() {
        QByteArray profile;
        for (int index = 0; index < 3000; ++index)
            profile += "f" + QByteArray::number(index) + ":1:1\n 1: 1\n";
        const Shown shown({.profiles = {box_.write("flat.prof", profile).toStdString()}});
        const QRectF root = shown.chart->barOf(ContextId(0));
        const QRectF below = root.translated(0, root.height());
        VERIFY_CONTAINS(toolTipAt(shown.chart->viewport(), below), "3,000 frames");
        doubleClick(shown.chart->viewport(), below);
        QCOMPARE(shown.bar(shown.selected().toStdString()).width(), root.width());
    }

    void markupInANameStaysText() {
        const Shown shown({.profiles = {box_.write("odd.prof", "a&lt\"<b:1:1\n 1: 1\n").toStdString()}});
        VERIFY_CONTAINS(toolTipAt(shown.chart->viewport(), shown.bar("a&lt\"<b")), "a&lt\"<b");
    }

    void instrumentationHasCallersButNoFlames() {
        const Shown shown(countedProgram(box_));
        QVERIFY(!shown.chart->isVisible());
        VERIFY_CONTAINS(visibleText(shown.find<View>("flame")), "holds no stacks");
        shown.select("leaf");
        const auto* callers = shown.find<Table>("Callers");
        QCOMPARE(columnTexts(callers, "Function"), (QStringList{"middle", "edited"}));
        QCOMPARE(cellText(callers, 0, "Count"), "100");
        QCOMPARE(columnTexts(shown.find<Table>("Callees"), "Call"), QStringList{"inlined"});
        clickRow(callers, 1);
        press(callers->grid(), Qt::Key_Return);
        QCOMPARE(shown.selected(), "edited");
        QCOMPARE(columnTexts(callers, "Function"), QStringList{"main"});
    }
};

QTEST_MAIN(FlameViewTest)
#include "FlameViewTest.moc"
