#include "views/widgets/Table.h"

#include "tests/support/Sandbox.h"
#include "tests/widgets/TestWindow.h"
#include "views/allocations/LogAxis.h"
#include "views/heatmap/Syntax.h"
#include "views/sources/Sources.h"
#include "views/text/Text.h"
#include "views/theme/Theme.h"
#include "views/widgets/NamePainter.h"

#include <QAbstractItemModelTester>
#include <QSignalSpy>
#include <QTest>
#include <QtWidgets>

#include <random>

using namespace pgolens;
using namespace pgolens::test;

namespace {

using Rows = std::vector<std::pair<QString, std::uint64_t>>;

/// A table of names and counts in a window of its own.
struct Shown {
    Explorer explorer;
    Table table{explorer, "Things"};

    explicit Shown(const Rows& rows) {
        new QAbstractItemModelTester(table.model(), table.model());
        set(rows);
        table.resize(600, 400);
        table.show();
        if (!QTest::qWaitForWindowActive(&table))
            qFatal("the table does not become active");
        waitUntilIdle();
    }

    void set(const Rows& rows) {
        const auto shared = std::make_shared<Rows>(rows);
        table.setRows(
            rows.size(),
            {textColumn("Name", [shared](std::size_t row) { return (*shared)[row].first; }).stretched(),
             countColumn("Count", [shared](std::size_t row) { return (*shared)[row].second; })});
    }
};

double contrast(const QColor& first, const QColor& second) {
    const auto luminance = [](const QColor& color) {
        const auto linear = [](double value) {
            return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
        };
        return 0.2126 * linear(color.redF()) + 0.7152 * linear(color.greenF()) +
               0.0722 * linear(color.blueF()) + 0.05;
    };
    return std::max(luminance(first), luminance(second)) / std::min(luminance(first), luminance(second));
}

} // namespace

/// The parts that every view is built from.
class TableTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void aShortenedPlaceKeepsItsLine() {
        const QFontMetrics metrics(QApplication::font());
        const QString place = "interpreter.c:85330:9";
        QCOMPARE(shortenLabel(metrics, place, metrics.horizontalAdvance(place)), place);
        const int width = metrics.horizontalAdvance("inter…:85330");
        const QString shortened = shortenLabel(metrics, place, width);
        QVERIFY2(shortened.startsWith("int") && shortened.endsWith("…:85330"), qPrintable(shortened));
    }

    void sortsByMouseAndKeys() {
        const Shown shown({{"a.c:10", 9}, {"B.c:1", 1000}, {"a.c:9", 20}});
        clickHeader(&shown.table, "Count");
        QCOMPARE(columnTexts(&shown.table, "Count"), QStringList({"1,000", "20", "9"}));
        clickHeader(&shown.table, "Name");
        QCOMPARE(columnTexts(&shown.table, "Name"), QStringList({"a.c:9", "a.c:10", "B.c:1"}));
        shown.table.grid()->setFocus();
        QTest::keyClick(shown.table.grid(), Qt::Key_Up, Qt::ControlModifier | Qt::ShiftModifier);
        QCOMPARE(cellText(&shown.table, 0, "Name"), "B.c:1");
    }

    void filtersByExpressionOrElseByText() {
        const Shown shown({{"operator()", 1}, {"parseInt", 2}, {"sparse", 3}});
        QTest::keyClicks(shown.table.filterBox(), "^PARSE");
        QCOMPARE(columnTexts(&shown.table, "Name"), QStringList{"parseInt"});
        VERIFY_CONTAINS(visibleText(&shown.table), "1 of 3");
        shown.table.filterBox()->setText("operator(");
        QCOMPARE(columnTexts(&shown.table, "Name"), QStringList{"operator()"});
        QTest::keyClick(shown.table.filterBox(), Qt::Key_Escape);
        QCOMPARE(shown.table.model()->rowCount(), 3);
    }

    void largeTablesAgreeWithAPlainSort() {
        std::mt19937 random(7);
        Rows rows;
        for (int index = 0; index < 3000; ++index)
            rows.emplace_back("f" + QString::number(random() % 10000), random() % 50);
        Shown shown(rows);
        shown.table.sortBy(1);
        // Each keystroke outdates the job before it.
        QTest::keyClicks(shown.table.filterBox(), "f.*7");
        waitUntilIdle();
        std::erase_if(rows, [](const auto& row) { return !row.first.contains('7'); });
        llvm::stable_sort(rows,
                          [](const auto& left, const auto& right) { return left.second > right.second; });
        QStringList expected;
        for (const auto& row : rows)
            expected << row.first;
        QCOMPARE(columnTexts(&shown.table, "Name"), expected);
    }

    void onlyTheUserChoosesRows() {
        Shown shown({{"a", 1}, {"b", 3}, {"c", 2}});
        const QSignalSpy chosen(&shown.table, &Table::rowChosen);
        shown.table.grid()->setFocus(Qt::TabFocusReason);
        shown.table.setCurrentRow(1);
        shown.table.sortBy(1);
        QCOMPARE(shown.table.grid()->currentIndex().row(), 0);
        QCOMPARE(chosen.size(), 0);
        QTest::keyClick(shown.table.grid(), Qt::Key_Down);
        QCOMPARE(shown.table.currentRow(), 2);
        QCOMPARE(chosen.size(), 1);
    }

    void outdatedRowsCannotBeChosen() {
        Shown shown(Rows(5000, {"old", 1}));
        const QSignalSpy chosen(&shown.table, &Table::rowChosen);
        shown.set(Rows(1000, {"new", 1}));
        shown.table.grid()->setCurrentIndex(shown.table.model()->index(4999, 0));
        waitUntilIdle();
        QCOMPARE(chosen.size(), 0);
        QCOMPARE(cellText(&shown.table, 999, "Name"), "new");
    }

    void namesStayText() {
        const Sandbox sandbox;
        const Shown shown({{"=cmd|\"x\"", 1234}, {"<b>bold</b> & co", 5}});
        const QString tip = shown.table.model()->index(1, 0).data(Qt::ToolTipRole).toString();
        QCOMPARE(QTextDocumentFragment::fromHtml(tip).toPlainText(), "<b>bold</b> & co");

        clickRow(&shown.table, 0);
        QTest::keyClick(shown.table.grid(), Qt::Key_C, Qt::ControlModifier);
        waitUntilIdle();
        QCOMPARE(QApplication::clipboard()->text(), "=cmd|\"x\"\t1234");

        answerFileDialog(sandbox.path("things"));
        QTest::keyClick(shown.table.grid(), Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
        waitUntilIdle();
        QCOMPARE(sandbox.read("things.csv"), "Name,Count\n\"'=cmd|\"\"x\"\"\",1234\n<b>bold</b> & co,5\n");
    }

    void aLongNameKeepsItsOwnPart() {
        QCOMPARE(splitName("a::b<c::d>::e(f::g) const").own, "e(f::g) const");
        QCOMPARE(splitName("a::operator<(b::c)").own, "operator<(b::c)");
        QCOMPARE(splitName("a::operator b::c").own, "operator b::c");
        QCOMPARE(splitName("main").own, "main");
        const QFontMetrics metrics(QApplication::font());
        const QString name = "boost::unordered::detail::grouped_bucket_array<…>::find";
        const auto fitted = [&](int width) {
            const auto [scope, own] = fitName(name, metrics, width);
            return scope + own;
        };
        for (const QString& expected : {name, u"…detail::grouped_bucket_array<…>::find"_qs, u"…find"_qs})
            QCOMPARE(fitted(metrics.horizontalAdvance(expected) + 3), expected);
        for (int width = 30; width < 500; width += 7)
            QVERIFY2(metrics.horizontalAdvance(fitted(width)) <= width + 2, qPrintable(fitted(width)));
    }

    void aSlowExpressionLeavesTheWindowFree() {
        const Shown shown(Rows(50, {QString(40, u'a') + "!b", 1}));
        shown.table.filterBox()->setText("^(a+)+b");
        QVERIFY(Busy::any());
        shown.table.filterBox()->setText("b");
        QVERIFY(!Busy::any());
        QCOMPARE(shown.table.model()->rowCount(), 50);
    }

    void aNewJobCancelsTheOneBefore() {
        Runner runner;
        QList<int> results;
        const auto keep = [&results](int result) { results << result; };
        runner.run(
            [](Job& job) {
                while (!job.isCancelled())
                    QThread::msleep(1);
                return 1;
            },
            keep);
        QVERIFY(Busy::any());
        runner.run([](Job&) { return 2; }, keep);
        waitUntilIdle();
        QThreadPool::globalInstance()->waitForDone();
        waitUntilIdle();
        QCOMPARE(results, QList{2});
    }

    void historyStepsByFunction() {
        SelectionHistory history;
        history.visit({.function = FunctionId(1)});
        history.visit({.function = FunctionId(2)});
        history.visit({.function = FunctionId(2), .site = 4});
        history.goBack();
        QCOMPARE(history.current().function, FunctionId(1));
        QVERIFY(!history.canGoBack());
        history.goForward();
        QCOMPARE(history.current().site, 4U);
        history.goBack();
        history.visit({.function = FunctionId(3)});
        QVERIFY(!history.canGoForward());
    }

    void movedSourcesAreFoundByTheirLongestEnd() {
        const Sandbox sandbox;
        sandbox.write("first/util.h", "");
        const QString moved = sandbox.write("second/net/util.h", "");
        const QStringList roots = {sandbox.path("first"), sandbox.path("second")};
        QCOMPARE(findSource("../net/util.h", "/gone/build", roots), moved);
        QCOMPARE(findSource("other.h", "/gone", roots), "");
    }

    void rustsLibraryIsFoundInTheToolchainOfItsCommit() {
        const Sandbox sandbox;
        for (const QString name : {"beta", "stable"}) {
            sandbox.write("toolchains/" + name + "/lib/rustlib/src/rust/library/core/src/cmp.rs", "");
            sandbox.write("toolchains/" + name + "/lib/rustlib/multirust-channel-manifest.toml",
                          name == "stable" ? "git_commit_hash = \"5980ab\"" : "git_commit_hash = \"77aa\"");
        }
        const QByteArray home = qgetenv("RUSTUP_HOME");
        qputenv("RUSTUP_HOME", sandbox.path().toUtf8());
        VERIFY_CONTAINS(findSource("library/core/src/cmp.rs", "/rustc/5980ab", {}), "/stable/");
        QCOMPARE(findSource("library/core/src/cmp.rs", "/rustc/1234", {}), "");
        qputenv("RUSTUP_HOME", home);
    }

    void rustIsHighlightedAsRust() {
        const QString line = "fn f<'a>(new: &'a u8) { println!(\"{}\", 'x') } // if";
        QStringList tokens;
        for (const QTextLayout::FormatRange& range : highlight(line, languageOf("a.rs"), false))
            tokens << line.mid(range.start, range.length);
        QCOMPARE(tokens, QStringList({"fn", "'a", "'a", "u8", "println!", "\"{}\"", "'x'", "// if"}));
    }

    void aPathIsOneArgumentOfTheEditor() {
        QCOMPARE(editorArguments("code --goto %f:%l:%c", "/a b/$(x) %l\".c", {.line = 12, .column = 3}),
                 QStringList({"code", "--goto", "/a b/$(x) %l\".c:12:3"}));
        QCOMPARE(editorArguments("gvim +%l", "/a.c", {}), QStringList({"gvim", "+1", "/a.c"}));
    }

    void anAxisGivesBackWhatItPlaces() {
        const LogAxis axis(-3, 5000);
        for (const double value : {0.0, 0.001, 0.05, 1.5, 200.0, 5000.0})
            QCOMPARE(axis.valueAt(axis.placeOf(value)), value);
    }

    void textIsLegibleInBothThemes() {
        for (const bool dark : {true, false}) {
            applyTheme(dark);
            const Theme& colors = theme();
            for (const QColor& ground : {colors.window, colors.surface, colors.selection})
                for (const QColor& ink : {colors.text, colors.mutedText, colors.accent})
                    QVERIFY2(contrast(ink, ground) >= 4.3, qPrintable(ink.name() + " on " + ground.name()));
        }
    }
};

QTEST_MAIN(TableTest)
#include "TableTest.moc"
