#include "tests/support/CountedProgram.h"
#include "tests/widgets/Gestures.h"
#include "tests/widgets/TestWindow.h"
#include "views/drawing/DiagramCanvas.h"
#include "views/flame/FlameChart.h"
#include "views/heatmap/TreemapChart.h"

#include <QTest>
#include <QtWidgets>

using namespace pgolens;
using namespace pgolens::test;

namespace {

constexpr const char* allocate = "_ZNSt15__new_allocatorIiE8allocateEmPKv";

QByteArray context(const QStringList& frames, int bytes, int count, int lifetimeMs) {
    QString text = "      - Callstack:\n";
    for (const QString& frame : frames)
        text += QString("          - { Function: %1, LineOffset: 1, Column: 2, IsInlineFrame: false }\n")
                    .arg(frame);
    return (text + QString("        MemInfoBlock:\n          AllocCount: %1\n          TotalSize: %2\n"
                           "          TotalLifetime: %3\n          TotalLifetimeAccessDensity: 1\n")
                       .arg(count)
                       .arg(bytes)
                       .arg(count * lifetimeMs))
        .toUtf8();
}

/// `cache` keeps much, `parse` churns through little, and `log` allocates by itself.
Inputs heapProfile(const Sandbox& box) {
    QByteArray text = "---\nHeapProfileRecords:\n  - GUID: " + QByteArray(allocate) + "\n    AllocSites:\n" +
                      context({allocate, "cache", "main"}, 700, 1, 300'000) +
                      context({allocate, "parse", "main"}, 200, 90, 0) + "  - GUID: log\n    AllocSites:\n" +
                      context({"log", "parse", "main"}, 100, 9, 5);
    for (const QByteArray caller : {"cache", "parse", "main"})
        text += "  - GUID: " + caller + "\n    AllocSites: []\n";
    return {.profiles = {box.write("heap.yaml", text + "...\n").toStdString()}};
}

struct Shown : TestWindow {
    Shown(const Inputs& inputs, const QString& name) : TestWindow(inputs), view(showView(name)) {}

    void type(const QString& box, const QString& pattern) const {
        auto* edit = view->findChild<QLineEdit*>(box + " pattern");
        edit->selectAll();
        QTest::keyClicks(edit, pattern);
        press(edit, Qt::Key_Return);
    }
    void nextMetric() const { press(view->findChild<QComboBox*>("Metric"), Qt::Key_Down); }
    /// "name=value" for each row, by name.
    QString listed(const QString& column) const {
        const auto* table = find<Table>("Functions");
        QStringList rows;
        for (int row = 0; row < table->model()->rowCount(); ++row)
            rows << cellText(table, row, "Function") + '=' + cellText(table, row, column);
        rows.sort();
        return rows.join("; ");
    }
    QString graphTitles() const {
        showView("callgraph");
        QStringList titles;
        for (const DiagramNode& node : find<DiagramCanvas>("Call graph")->picture()->diagram.nodes)
            titles << node.title.c_str();
        titles.sort();
        return titles.join("; ");
    }

    View* view;
};

} // namespace

/// The filter and the metric, which are set in one view and hold in all.
class ExplorationTest : public QObject {
    Q_OBJECT
    Sandbox box_;

private Q_SLOTS:
    void aFocusHoldsInEveryViewAndEachSaysSo() {
        const Shown shown(heapProfile(box_), "flame");
        QVERIFY(!visibleText(&shown.window()).contains("Filtered"));
        shown.type("Focus", "^PARSE$");
        QCOMPARE(shown.listed("Inclusive"), "log=100 B; main=300 B; parse (via allocate)=200 B; parse=300 B");
        VERIFY_CONTAINS(visibleText(shown.find<Table>("Functions")->parentWidget()),
                        "Filtered: 30.0% of the bytes");
        for (const char* name : {"flame", "heatmap", "callgraph", "allocations"}) {
            const View* view = shown.showView(name);
            VERIFY_CONTAINS(visibleText(view), "focus on “^PARSE$”. That leaves 30.0% of the bytes.");
            QCOMPARE(view->findChild<QLineEdit*>("Focus pattern")->text(), "^PARSE$");
        }
        QCOMPARE(shown.find<FlameChart>("Flame graph")->tree()->nodes.front().total, 300U);
        QCOMPARE(shown.find<TreemapChart>("Treemap")->data()->tree.nodes.front().amounts.weights.total(),
                 300U);
        QCOMPARE(columnTexts(shown.find<Table>("Allocation sites"), "Bytes"),
                 (QStringList{"200 B", "100 B"}));
        QVERIFY(!shown.graphTitles().contains("cache"));
        VERIFY_CONTAINS(shown.find<QWidget>("Call graph legend")->accessibleDescription(),
                        "Filtered: focus on");

        click(shown.showView("callgraph")->findChild<QToolButton*>("Show all"));
        VERIFY_CONTAINS(shown.graphTitles(), "cache");
        QVERIFY(!visibleText(&shown.window()).contains("Filtered"));
        QCOMPARE(shown.view->findChild<QLineEdit*>("Focus pattern")->text(), "");
    }

    void hiddenAndPrunedWeightGoesToTheCaller() {
        const Shown shown(heapProfile(box_), "callgraph");
        VERIFY_CONTAINS(shown.listed("Weight"), "cache, … (via allocate)=900 B");
        shown.showView("treemap");
        const auto* treemap = shown.find<TreemapChart>("Treemap");
        const FunctionId allocator = shown.explorer().functionIndex()->find(guidOf(allocate));
        QCOMPARE(treemap->nameOf(treemap->data()->tree.leaves[allocator.index()]), "cache, … (via allocate)");
        shown.showView("callgraph");
        click(shown.view->findChild<QCheckBox*>("Hide system code"), QRectF(4, 4, 8, 12));
        QCOMPARE(shown.listed("Weight"), "cache=700 B; log=100 B; main=0 B; parse=200 B");
        QVERIFY(!shown.graphTitles().contains("allocate"));
        shown.type("Prune", "parse");
        QCOMPARE(shown.listed("Weight"), "cache=700 B; main=0 B; parse=300 B");
        shown.select("cache");
        shown.find<Table>("Functions")->grid()->actions().rbegin()[1]->trigger();
        waitUntilIdle();
        QCOMPARE(shown.view->findChild<QLineEdit*>("Hide pattern")->text(), "^cache$");
        QCOMPARE(shown.listed("Weight"), "main=700 B; parse=300 B");
        shown.type("Focus", "nothing(");
        QCOMPARE(shown.listed("Weight"), "");
        VERIFY_CONTAINS(shown.find<DiagramCanvas>("Call graph")->accessibleDescription(), "leave no weight");
        shown.showView("allocations");
        QCOMPARE(shown.find<Table>("Stack")->model()->rowCount(), 0);
    }

    void theMetricHoldsInEveryView() {
        const Shown shown(heapProfile(box_), "allocations");
        const auto* sites = shown.find<Table>("Allocation sites");
        QCOMPARE(columnTexts(sites, "Asked for by"),
                 (QStringList{"cache+1 (via allocate)", "parse+1 (via allocate)", "log+1"}));
        shown.nextMetric();
        QCOMPARE(columnTexts(sites, "Allocations"), (QStringList{"90", "9", "1"}));
        VERIFY_CONTAINS(shown.listed("Inclusive"), "main=100; parse, … (via allocate)=91; parse=99");
        shown.nextMetric();
        QCOMPARE(shown.graphTitles(), "700 B · cold; allocate; cache; main");
        shown.showView("allocations");
        shown.nextMetric();
        shown.showView("flame");
        VERIFY_CONTAINS(shown.find<FlameChart>("Flame graph")->describe(ContextId(0)),
                        "90 short-lived allocations");
        shown.showView("treemap");
        VERIFY_CONTAINS(shown.find<QWidget>("Treemap legend")->accessibleDescription(),
                        "short-lived allocations");
    }

    void coldContextsAreListedAndFound() {
        const TestWindow window(exampleInputs());
        window.showProfile(ProfileKind::MemProf);
        window.showView("allocations");
        const auto* sites = window.find<Table>("Allocation sites");
        const QStringList coldBytes = columnTexts(sites, "Cold bytes");
        const qsizetype coldSites = coldBytes.size() - coldBytes.count("0 B");
        QVERIFY(coldSites > 0 && columnTexts(sites, "Hint").contains("not cold"));
        QTest::keyClicks(sites->filterBox(), "cold");
        waitUntilIdle();
        QCOMPARE(sites->model()->rowCount(), coldSites);
        QVERIFY(!columnTexts(sites, "Cold bytes").contains("0 B"));

        click(window.find<QCheckBox>("All cold contexts"), QRectF(4, 4, 8, 12));
        const auto* contexts = window.find<Table>("Contexts");
        const Match& match = *window.explorer().match();
        QCOMPARE(contexts->model()->rowCount(),
                 std::ranges::count(match.allocations, AllocationHint::Cold, &AllocationMatch::hint));
        QVERIFY(columnTexts(contexts, "After repair").contains("cold"));
        clickRow(contexts, 0);
        QVERIFY(match[window.explorer().selection().allocation].hint == AllocationHint::Cold);
    }

    void countsAreFilteredByEstimatesThatAreMarked() {
        const Shown shown(countedProgram(box_), "heatmap");
        QVERIFY(!shown.view->findChild<QComboBox*>("Metric")->isVisible());
        VERIFY_CONTAINS(shown.listed("Inclusive"), "main=≈");
        VERIFY_CONTAINS(shown.listed("Inclusive"), "other=100");
        shown.type("Focus", "middle");
        QVERIFY(!shown.listed("Weight").contains("other"));
        VERIFY_CONTAINS(shown.listed("Weight"), "leaf=≈");
        VERIFY_CONTAINS(visibleText(shown.view), "estimated from call counts");
        QCOMPARE(shown.graphTitles(), "leaf; main; middle");
    }
};

QTEST_MAIN(ExplorationTest)
#include "ExplorationTest.moc"
