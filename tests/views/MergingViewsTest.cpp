#include "core/project/ProjectFile.h"
#include "tests/support/Sandbox.h"
#include "tests/widgets/Gestures.h"
#include "tests/widgets/TestWindow.h"

#include <QTest>
#include <QtWidgets>

using namespace pgolens;
using namespace pgolens::test;

namespace {

/// With an argument it takes the other branch, and calls the other twin.
constexpr const char* program = R"(volatile int sink;
#define KEEP __attribute__((noinline))
KEEP void left(int x) { if (x) sink = 1; else sink += 2; }
KEEP void right(int x) { if (x) sink = 1; else sink += 2; }
KEEP void up(void) { sink++; }
KEEP void down(void) { sink--; }
void (*volatile step)(void);
KEEP void work(int i, int other) {
    if (__builtin_expect(i % 10 != 0, 1))
        left(1);
    if (__builtin_expect(i % 4 == 0, 1))
        right(0);
    if (other)
        sink = 5;
    step();
}
int main(int argc, char** argv) {
    step = argc > 1 ? down : up;
    for (int i = 0; i < 1000; ++i)
        work(i, argc > 1);
}
)";

QStringList rowTexts(const Table* table, int position, const QStringList& columns) {
    QStringList texts;
    for (const QString& column : columns)
        texts << cellText(table, position, column);
    return texts;
}

} // namespace

/// The views for comparing and merging profiles, for identical functions and for wrong hints.
class MergingViewsTest : public QObject {
    Q_OBJECT
    Sandbox box_;
    Inputs inputs_;

private Q_SLOTS:
    void initTestCase() {
        box_.write("a.c", program);
        box_.compile("a.c", "a.ll");
        box_.must({"clang-22", "-O2", "-fprofile-generate", "a.c", "-o", "a.out"});
        box_.must({box_.path("a.out")}, {"LLVM_PROFILE_FILE=first.profraw"});
        box_.must({box_.path("a.out"), "other"}, {"LLVM_PROFILE_FILE=runs/second.profraw"});
        box_.must({"llvm-profdata-22", "merge", "first.profraw", "-o", "first.profdata"});
        box_.must({"llvm-profdata-22", "merge", "runs/second.profraw", "-o", "second.profdata"});
        inputs_ = {{box_.stdPath("a.ll")}, {box_.stdPath("first.profdata")}};
    }

    void compareListsWhatChanged() {
        const TestWindow window(inputs_);
        const View* view = window.showView("compare");
        answerFileDialog(box_.write("samples.prof", "work:10:1\n 1: 10\n"));
        click(window.find<QPushButton>("Choose"));
        VERIFY_CONTAINS(window.errors().join(""), "samples.prof: it holds");
        answerFileDialog(box_.path("second.profdata"));
        click(window.find<QPushButton>("Choose"));
        const QString peer =
            box_.must({"llvm-profdata-22", "overlap", "first.profdata", "second.profdata"}).out;
        VERIFY_CONTAINS(visibleText(view),
                        "overlap by " +
                            QRegularExpression("Edge profile overlap: (.*)").match(peer).captured(1) + '.');

        const auto* table = window.find<Table>("Changes");
        click(window.find<QToolButton>("Became hot"));
        QCOMPARE(columnTexts(table, "Function"), QStringList{"down"});
        click(window.find<QToolButton>("Went cold"));
        QCOMPARE(columnTexts(table, "Function"), QStringList{"up"});
        click(window.find<QToolButton>("Top targets"));
        QCOMPARE(rowTexts(table, 0, {"Function", "First", "Second"}), QStringList({"work", "up", "down"}));
        press(window.find<QToolButton>("Flipped branches"), Qt::Key_Space);
        QCOMPARE(rowTexts(table, 0, {"Function", "First", "Second"}),
                 QStringList({"work", "100.0%", "0.0%"}));
        clickRow(table, 0);
        QCOMPARE(window.explorer().selection().line, 13U);

        window.trigger("Reload");
        QCOMPARE(window.explorer().comparison()->profile->path, box_.stdPath("second.profdata"));
        QVERIFY(window.showView("callgraph")->findChild<QCheckBox*>("difference")->isVisible());
        window.showView("compare");
        click(window.find<QPushButton>("Stop comparing"));
        QVERIFY(!window.explorer().comparison());
    }

    void compareStartsWithAnotherOpenProfile() {
        const TestWindow window(
            {.profiles = {box_.stdPath("first.profdata"), box_.stdPath("second.profdata")}});
        window.showView("compare");
        QCOMPARE(window.explorer().comparison()->profile->path, box_.stdPath("second.profdata"));
        window.trigger("Next Profile");
        QCOMPARE(window.explorer().comparison()->profile->path, box_.stdPath("first.profdata"));
    }

    void mergesWeightedProfiles() {
        box_.write("runs/broken.profraw", box_.read("first.profraw").left(200));
        const TestWindow window(inputs_);
        QStringList outcomes;
        whenDialogOpens([&](QDialog& dialog) {
            auto* table = dialog.findChild<QTableWidget*>();
            const auto merge = [&] {
                click(dialog.findChild<QPushButton*>("Merge"));
                outcomes << dialog.findChild<QPlainTextEdit*>()->toPlainText();
            };
            const auto setWeight = [table](const char* weight) {
                press(table, Qt::Key_F2);
                QTest::keyClicks(table->focusWidget(), weight);
                QTest::keyClick(table->focusWidget(), Qt::Key_Return);
                waitUntilIdle();
            };
            answerFileDialog(box_.path("runs"));
            click(dialog.findChild<QPushButton*>("Add a folder"));
            setWeight("0");
            merge();
            setWeight("3");
            answerFileDialog(box_.path("merged.profdata"));
            merge();
            press(dialog.findChild<QCheckBox*>("Skip bad"), Qt::Key_Space);
            answerFileDialog(box_.path("merged.profdata"));
            merge();
            click(dialog.findChild<QPushButton*>("Open the result"));
            dialog.hide();
        });
        window.trigger("Merge Profiles");
        VERIFY_CONTAINS(outcomes.value(0), "weight must be");
        VERIFY_CONTAINS(outcomes.value(1), "Nothing was written.\n" + box_.path("runs/broken.profraw"));
        VERIFY_CONTAINS(outcomes.value(2), "Left out " + box_.path("runs/broken.profraw"));
        const auto asText = [this](const QStringList& profiles) {
            return box_.must(QStringList{"llvm-profdata-22", "merge", "--text", "-o", "-"} + profiles).out;
        };
        QCOMPARE(asText({"merged.profdata"}),
                 asText({"first.profdata", "second.profdata", "second.profdata", "second.profdata"}));
        QCOMPARE(window.explorer().match()->profile->path, box_.stdPath("merged.profdata"));
    }

    void mergeRepairsOntoTheOpenCode() {
        const TestWindow window(exampleInputs());
        whenDialogOpens([this](QDialog& dialog) {
            press(dialog.findChild<QCheckBox*>("Repair first"), Qt::Key_Space);
            answerFileDialog(box_.path("today.profdata"));
            click(dialog.findChild<QPushButton*>("Merge"));
            click(dialog.findChild<QPushButton*>("Open the result"));
            dialog.hide();
        });
        window.trigger("Merge Profiles");
        QCOMPARE(window.explorer().match()->profile->path, box_.stdPath("today.profdata"));
        QCOMPARE(window.explorer().match()->weights.lost(), 0U);
    }

    void mergeAppliesTheOpenDecisions() {
        const TestWindow window(exampleInputs());
        Decisions rejected;
        for (const Proposal& proposal : window.explorer().analysis()->recovery->proposals)
            rejected.repairs[proposal.key].verdict = Verdict::Rejected;
        window.explorer().decide("Reject all", rejected);
        const std::uint64_t fitting = window.explorer().match()->weights[State::Matched];
        const std::uint64_t whole = window.explorer().match()->weights.total();
        whenDialogOpens([this](QDialog& dialog) {
            press(dialog.findChild<QCheckBox*>("Repair first"), Qt::Key_Space);
            answerFileDialog(box_.path("decided.profdata"));
            click(dialog.findChild<QPushButton*>("Merge"));
            VERIFY_CONTAINS(dialog.findChild<QPlainTextEdit*>()->toPlainText(), "fit today's code");
            QVERIFY(!dialog.findChild<QPlainTextEdit*>()->toPlainText().contains("repair moved"));
            dialog.hide();
        });
        window.trigger("Merge Profiles");
        QVERIFY(fitting < whole && QFile::exists(box_.path("decided.profdata")));
    }

    void twinsCanBeKeptApart() {
        const TestWindow window(inputs_);
        const View* view = window.showView("folding");
        const auto* groups = window.find<Table>("Identical functions");
        QCOMPARE(columnTexts(groups, "Note"), QStringList{u"⚠ behave differently"_qs});
        const auto* members = window.find<Table>("Members");
        QCOMPARE(columnTexts(members, "Function"), QStringList({"left", "right"}));
        QCOMPARE(columnTexts(members, "Entries"), QStringList({"900", "250"}));
        // The branch is on `x == 0`.
        QCOMPARE(
            rowTexts(window.find<Table>("Profiled instructions"), 0, {"#1 before", "#2 before", "After"}),
            QStringList({"0 : 900", "250 : 0", "250 : 900"}));
        clickRow(members, 1);
        QCOMPARE(window.explorer().selectedFunction()->name.text(), "right");

        const auto isFolded = [this] {
            const Run run = box_.pgolens({"annotate", "a.ll", "-p", "first.profdata", "--merge-functions",
                                          "--decisions", "twins.pgolens", "-o", "-"});
            return run.status == 0 && run.out.contains(R"("function_entry_count", i64 1150)");
        };
        answerFileDialog(box_.path("twins.pgolens"));
        window.trigger("Save Project");
        QVERIFY(isFolded());
        press(groups->grid(), Qt::Key_Space);
        QCOMPARE(columnTexts(groups, "Note"), QStringList{"kept apart"});
        VERIFY_CONTAINS(visibleText(view), "Folding 0 groups");
        window.trigger("Save Project");
        QCOMPARE(must(readProject(box_.stdPath("twins.pgolens"))).decisions.keptApart,
                 std::set<std::string>({"left", "right"}));
        QVERIFY(!isFolded());

        window.explorer().decide("Keep", {.keptApart = {"gone"}});
        waitUntilIdle();
        VERIFY_CONTAINS(visibleText(view), "without a twin now: gone.");
        click(window.find<QPushButton>("Forget them"));
        QVERIFY(window.explorer().decisions() == Decisions());
    }

    void hintsFollowTheTolerance() {
        const TestWindow window(inputs_);
        window.showView("hints");
        const auto* table = window.find<Table>("Wrong hints");
        QCOMPARE(columnTexts(table, "Wrong"), QStringList({"750", "100"}));
        QCOMPARE(rowTexts(table, 0, {"Source", "Right"}),
                 QStringList({"if (__builtin_expect(i % 4 == 0, 1))", "25.0%"}));
        clickRow(table, 1);
        QCOMPARE(window.explorer().selection().line, 9U);
        for (int step = 0; step < 2; ++step)
            press(window.find<QSlider>("Tolerance"), Qt::Key_PageUp);
        QCOMPARE(columnTexts(table, "Wrong"), QStringList{"750"});
        QCOMPARE(window.explorer().inputs().matchOptions.misexpectTolerance, 20U);
    }
};

QTEST_MAIN(MergingViewsTest)
#include "MergingViewsTest.moc"
