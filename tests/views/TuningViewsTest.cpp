#include "tests/support/Code.h"
#include "tests/support/Sandbox.h"
#include "tests/widgets/Gestures.h"
#include "tests/widgets/TestWindow.h"

#include <QTest>
#include <QtWidgets>

using namespace pgolens;
using namespace pgolens::test;

/// What the views of value sites and of twins say about that which is not done.
class TuningViewsTest : public QObject {
    Q_OBJECT
    Sandbox box_;
    Inputs inputs_;

private Q_SLOTS:
    void initTestCase() {
        box_.write("a.c", R"(volatile int sink;
__attribute__((noinline)) static void left(int x) { if (x) sink = 1; else sink += 2; }
__attribute__((noinline)) static void right(int x) { if (x) sink = 1; else sink += 2; }
void near(void) { sink++; }
void far(void);
void (*volatile steps[])(void) = {near, near, near, far};
int main(void) {
    for (int i = 0; i < 4000; ++i)
        steps[i % 4](), left(sink), right(sink);
}
)");
        box_.write("b.c", "void far(void) {}\n");
        box_.compile("a.c", "ir/a.bc");
        box_.compile("b.c", "ir/b.bc");
        box_.train({"a.c", "b.c"}, "a.profdata");
        inputs_ = {{box_.stdPath("ir")}, {box_.stdPath("a.profdata")}};
    }

    void aTargetSaysWhyItIsNotPromoted() {
        const TestWindow window(inputs_);
        window.showView("values");
        const auto* targets = window.find<Table>("Targets");
        QCOMPARE(columnTexts(targets, "Notes"), QStringList({"promoted", ""}));
        VERIFY_CONTAINS(cellText(targets, 1, "Why"), "not promoted: a.c only declares it");
    }

    void aCsLayerSaysWhatTheFirstOneHas() {
        box_.must({"clang-22", "-O2", "-fprofile-use=a.profdata", "-fcs-profile-generate", "a.c", "b.c", "-o",
                   "cs"});
        box_.must({box_.path("cs")}, {"LLVM_PROFILE_FILE=cs.raw"});
        box_.must({"llvm-profdata-22", "merge", "cs.raw", "a.profdata", "-o", "cs.profdata"});
        writeDatabase(box_, "compile_commands.json",
                      {{"clang-22", "-O2", "-c", "a.c"}, {"clang-22", "-O2", "-c", "b.c"}});
        Inputs inputs = {{box_.stdPath("compile_commands.json")}, {box_.stdPath("cs.profdata")}};
        inputs.profileOptions.kind = ProfileKind::CsInstr;
        TestWindow window;
        window.explorer().setCommandApprover([](const CodeList&) { return true; });
        window.open(inputs);
        VERIFY_CONTAINS(visibleText(window.showView("folding")), "those of the first layer");
        QCOMPARE(columnTexts(window.find<Table>("Members"), "Entries"), QStringList(2, "4,000"));
    }

    void twinsThatAreKeptApartStayUnchanged() {
        const TestWindow window(inputs_);
        window.showView("folding");
        const auto* groups = window.find<Table>("Identical functions");
        const auto* members = window.find<Table>("Members");
        QCOMPARE(columnTexts(members, "Becomes"), QStringList({"kept", "erased"}));
        press(groups->grid(), Qt::Key_Space);
        QCOMPARE(columnTexts(members, "Becomes"), QStringList(2, "unchanged"));
        QCOMPARE(columnTexts(groups, "Saved"), QStringList{u"–"_qs});
    }
};

QTEST_MAIN(TuningViewsTest)
#include "TuningViewsTest.moc"
