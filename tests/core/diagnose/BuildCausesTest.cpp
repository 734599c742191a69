#include "tests/support/Code.h"
#include "tests/support/Findings.h"
#include "tests/support/Matching.h"

#include <QTest>

using namespace pgolens;
using namespace pgolens::test;

namespace {

/// `scale` is pre-inlined into `up` and `down`. `blend` is too, unless the build is for size.
constexpr auto source = R"(volatile int sink;
#ifndef LINKAGE
#define LINKAGE static
#endif
LINKAGE int scale(int x) {
#ifdef EDIT_CALLEE
    if (x > 90)
        sink = x;
#endif
    return x * 3;
}
static inline void blend(int x) {
    if (x & 1) { sink = 1; sink = 2; sink = 3; sink = 4; sink = 5; sink = 6; sink = 7; sink = 8; }
    if (x & 2) { sink = 1; sink = 2; sink = 3; sink = 4; sink = 5; sink = 6; sink = 7; sink = 8; }
    if (x & 4) { sink = 1; sink = 2; sink = 3; sink = 4; sink = 5; sink = 6; sink = 7; sink = 8; }
    if (x & 8) { sink = 1; sink = 2; sink = 3; sink = 4; sink = 5; sink = 6; sink = 7; sink = 8; }
}
static void mark(int x) {
    if (x % 7)
        sink = 7;
}
__attribute__((noinline)) void up(int n) {
    for (int i = 0; i < n; ++i)
        sink = scale(i);
#ifdef EDIT_CALLERS
    if (n > 5)
        sink = n;
#endif
    blend(n);
    mark(n);
}
__attribute__((noinline)) void down(int n) {
    while (n-- > 0)
        if (scale(n) % 5)
            sink = n;
#ifdef EDIT_CALLERS
    if (sink > 5)
        sink = n;
#endif
}
void (*volatile step)(int) = down;
int main(void) {
    for (int i = 0; i < 100; ++i) {
        up(i);
        step(i);
        blend(i);
        mark(i);
    }
}
)";

/// `source` with the edits that the flags switch on made in its text.
QByteArray withEdits(const QStringList& flags) {
    QByteArray text = source;
    for (const QString& flag : flags.filter("-DEDIT_"))
        text.replace("#ifdef " + flag.mid(2).toUtf8(), "#if 1\n    (void)0;");
    return text;
}

constexpr auto allocating = R"(int* volatile kept;
inline int* make(int n) { return new int[n]; }
__attribute__((noinline)) void fill(int n) { kept = make(n); }
int main() { for (int i = 1; i < 50; ++i) fill(1000 * i); }
)";

} // namespace

/// The causes that lie in how the code was built.
class BuildCausesTest : public QObject {
    Q_OBJECT

    Sandbox box_;

    void emitIr(const QString& output, const QStringList& flags, const QString& file = "a.c") {
        box_.must(QStringList{"clang-22", "-O2", "-c", "-emit-llvm", file, "-o", output} + flags);
    }
    static QStringList frontEnd() { return {"-Xclang", "-disable-llvm-passes"}; }

private Q_SLOTS:
    void initTestCase() {
        box_.write("a.c", source);
        box_.train({"a.c"}, "a.prof");
        box_.compile("a.c", "a.bc");
        box_.write("samples", "up:5000:100\n 2: 4950\n 8: 50 mark:50\nmain:300:1\n 2: 100 up:100\n");
        COMPARE_IDS(Findings(box_, {"a.bc", "-p", "a.prof"}), "");
        COMPARE_IDS(Findings(box_, {"a.bc", "-p", "samples"}), "");
    }

    void editedCallee_data() {
        QTest::addColumn<QStringList>("trained");
        QTest::addColumn<QStringList>("today");
        QTest::addColumn<int>("functions");
        const QString edit = "-DEDIT_CALLEE";
        QTest::newRow("added") << QStringList() << QStringList{edit} << 2;
        QTest::newRow("removed") << QStringList{edit} << QStringList() << 2;
        QTest::newRow("external") << QStringList{"-DLINKAGE="} << QStringList{edit, "-DLINKAGE="} << 2;
        QTest::newRow("no debug info") << QStringList{"-g0"} << QStringList{edit, "-g0"} << 2;
    }
    void editedCallee() {
        QFETCH(QStringList, trained);
        QFETCH(QStringList, today);
        QFETCH(int, functions);
        const Sandbox box;
        box.write("a.c", withEdits(trained));
        box.train({"a.c"}, "old.prof", trained);
        box.compile("a.c", "old.bc", trained);
        box.write("a.c", withEdits(today));
        box.compile("a.c", "new.bc", today);
        for (const QStringList& baseline : {QStringList(), QStringList{"--baseline", "old.bc"}}) {
            const Findings found(box, QStringList{"new.bc", "-p", "old.prof"} + baseline);
            COMPARE_IDS(found, "edited-callee");
            VERIFY_CONTAINS(found.text(), "most likely an edit of scale,");
            VERIFY_CONTAINS(found.text(), "2 callers: down and up");
            QCOMPARE(found.functionCount(), functions);
            QCOMPARE(found.weight(), found.weightIn("total") - found.weightIn("matched"));
        }
        QCOMPARE(
            box.pgolens({"repair", "new.bc", "-p", "old.prof", "--baseline", "old.bc", "-o", "out"}).status,
            0);
        COMPARE_IDS(Findings(box, {"new.bc", "-p", "out"}), "");
    }

    void editedCallersAreOnlyDrift() {
        const Sandbox box;
        box.write("a.c", withEdits({"-DEDIT_CALLERS"}));
        box.compile("a.c", "new.bc", {"-DEDIT_CALLERS"});
        const QString profile = box_.path("a.prof");
        const Findings found(box, {"new.bc", "-p", profile});
        QVERIFY(found.weightIn("stale") > 0);
        COMPARE_IDS(found, "");
        COMPARE_IDS(Findings(box, {"new.bc", "-p", profile, "--baseline", box_.path("a.bc")}), "");
    }

    void pipelineDiffers_data() {
        QTest::addColumn<QStringList>("trained");
        QTest::addColumn<QStringList>("today");
        QTest::addColumn<QString>("lesson");
        const QStringList none;
        QTest::newRow("-fno-inline") << QStringList{"-fno-inline"} << none << "trained with -fno-inline";
        QTest::newRow("-fno-inline today")
            << none << QStringList{"-fno-inline"} << "trained without -fno-inline";
        QTest::newRow("-Os") << QStringList{"-Os"} << none << "trained at -Os";
        QTest::newRow("-O0") << QStringList{"-O0"} << none << "trained at -O0";
        QTest::newRow("no pre-inliner")
            << QStringList{"-mllvm", "-disable-preinline"} << none << "-disable-preinline";
        QTest::newRow("-disable-vp") << QStringList{"-mllvm", "-disable-vp"} << none
                                     << "trained with -mllvm -disable-vp.";
    }
    void pipelineDiffers() {
        QFETCH(QStringList, trained);
        QFETCH(QStringList, today);
        QFETCH(QString, lesson);
        box_.train({"a.c"}, "other.prof", trained);
        box_.compile("a.c", "new.bc", today);
        writeDatabase(box_, {"a.c"}, today);
        for (const QString code : {"compile_commands.json", "new.bc"}) {
            const Findings found(box_, {code, "-p", "other.prof"});
            COMPARE_IDS(found, "pipeline-differs");
            VERIFY_CONTAINS(found.text(), lesson);
            QVERIFY(found.weight() > 0);
        }
        writeDatabase(box_, {"a.c"}, trained);
        COMPARE_IDS(Findings(box_, {"compile_commands.json", "-p", "other.prof"}), "");
    }

    void aRespelledPathHidesNoFlag() {
        box_.train({"a.c"}, "other.prof", {"-fno-inline"});
        writeDatabase(box_, {"./a.c"});
        VERIFY_CONTAINS(Findings(box_, {"compile_commands.json", "-p", "other.prof"}).ids(),
                        "pipeline-differs");
    }

    void flagsThatNoTrialFindsAreSuspected() {
        QByteArray checked = "volatile int sink;\n";
        for (const char* name : {"a", "b", "c", "d"})
            checked += QByteArray("__attribute__((noinline)) void @(int x) { if (x) sink += x; }\n")
                           .replace('@', name);
        box_.write("checked.c", checked + "int main(void) { a(1); b(2); c(3); d(4); }");
        box_.train({"checked.c"}, "checked.prof",
                   {"-fsanitize=signed-integer-overflow", "-fsanitize-trap=all"});
        box_.compile("checked.c", "checked.bc");
        const Findings found(box_, {"checked.bc", "-p", "checked.prof"});
        COMPARE_IDS(found, "pipeline-differs");
        VERIFY_CONTAINS(found.text(), "a sanitizer");
    }

    void pipelineNamesTheLevelForBareIr() {
        box_.compile("a.c", "small.bc", {"-Os"});
        box_.train({"a.c"}, "small.prof", {"-Os"});
        VERIFY_CONTAINS(Findings(box_, {"small.bc", "-p", "small.prof"}).text(), "pass -O s to pgolens");
        COMPARE_IDS(Findings(box_, {"small.bc", "-O", "s", "-p", "small.prof"}), "");

        VERIFY_CONTAINS(Findings(box_, {"a.bc", "-O", "0", "-p", "a.prof"}).text(), "trained at -O2");
    }

    void wrongStage_data() {
        QTest::addColumn<QStringList>("flags");
        QTest::addColumn<QStringList>("options");
        QTest::addColumn<QString>("lesson");
        const QStringList none;
        QTest::newRow("optimised") << none << none << "is already optimised";
        QTest::newRow("optimised, as is") << none << QStringList{"--as-is"} << "-Xclang -disable-llvm-passes";
        QTest::newRow("instrumented")
            << QStringList{"-fprofile-generate"} << none << "is already instrumented";
        QTest::newRow("annotated") << QStringList{"-fprofile-use=a.prof"} << none << "without -fprofile-use";
        QTest::newRow("for -O0") << QStringList{"-O0"} << none << "was made without -O";
        QTest::newRow("front end, as is") << frontEnd() << QStringList{"--as-is"} << "Leave out --as-is";
    }
    void wrongStage() {
        QFETCH(QStringList, flags);
        QFETCH(QStringList, options);
        QFETCH(QString, lesson);
        emitIr("stage.bc", flags);
        const Findings found(box_, QStringList{"stage.bc", "-p", "a.prof"} + options);
        COMPARE_IDS(found, "wrong-stage");
        VERIFY_CONTAINS(found.text(), lesson);
        VERIFY_CONTAINS(found.health(), "wrong stage");
    }

    void loaderStageNeedsAsIs() {
        captureAtLoader(box_, "a.c", "loader.ll", Stage::Instr);
        const Findings found(box_, {"loader.ll", "-p", "a.prof"});
        COMPARE_IDS(found, "wrong-stage");
        VERIFY_CONTAINS(found.text(), "pass --as-is");
        COMPARE_IDS(Findings(box_, {"loader.ll", "--as-is", "-p", "a.prof"}), "");
    }

    void wrongProgram() {
        box_.write("b.c", R"(volatile int out;
__attribute__((noinline)) int collatz(int n) { int s = 0; for (; n > 1; ++s) n = n % 2 ? 3 * n + 1 : n / 2; return s; }
__attribute__((noinline)) static void show(int n) { if (n > 9) out = n; }
int main(void) { for (int i = 1; i < 100; ++i) show(collatz(i)); })");
        box_.train({"b.c"}, "b.prof");
        box_.write("b.samples", "collatz:5000:100\n 0: 5000\nmain:300:1\n 0: 100 collatz:100\n");
        for (const QString profile : {"b.prof", "b.samples"}) {
            const Findings found(box_, {"a.bc", "-p", profile});
            COMPARE_IDS(found, "wrong-program");
            VERIFY_CONTAINS(found.text(), "The profile is of collatz");
            VERIFY_CONTAINS(found.health(), "another program");
        }
    }

    void compilerDiffers() {
        if (box_.run({"clang++-16", "--version"}).status != 0)
            QSKIP("clang 16 is not installed");
        box_.write("std.cpp", R"(#include <regex>
int main() { return !std::regex_match("ab12", std::regex("[a-z]+[0-9]*")); })");
        box_.must({"clang++-16", "-O2", "-fprofile-generate", "std.cpp", "-o", "std"});
        box_.must({box_.path("std")}, {"LLVM_PROFILE_FILE=std.raw"});
        box_.must({"llvm-profdata-16", "merge", "std.raw", "-o", "std.prof"});
        box_.must(QStringList{"clang++-16", "-O2", "-c", "-emit-llvm", "std.cpp", "-o", "std.bc"} +
                  frontEnd());
        const Findings found(box_, {"std.bc", "-p", "std.prof"});
        COMPARE_IDS(found, "compiler-differs");
        VERIFY_CONTAINS(found.text(), "clang 16");
        VERIFY_CONTAINS(found.text(), "compile_commands.json");
        writeDatabase(box_, "by16/compile_commands.json", {{"clang++-16", "-O2", "-c", "std.cpp"}});
        COMPARE_IDS(Findings(box_, {"by16", "-p", "std.prof"}), "");
    }

    void samplesNeedLineTables() {
        emitIr("bare.bc", frontEnd());
        const Findings found(box_, {"bare.bc", "-p", "samples"});
        COMPARE_IDS(found, "no-debug-info");
        VERIFY_CONTAINS(found.text(), "-gline-tables-only -fdebug-info-for-profiling");
        QCOMPARE(found.weight(), found.weightIn("total"));
        COMPARE_IDS(Findings(box_, {"bare.bc", "-p", "a.prof"}), "");
    }

    void memProfNeedsLinkageNames() {
        const auto findingsFor = [this](const QString& ir, const QString& profile) {
            return Findings(box_, {ir, "-p", profile, "--cold-lifetime", "0", "--cold-density", "1e9"});
        };
        box_.write("m.cpp", allocating);
        box_.trainMemProf({"m.cpp"}, "m.prof");
        box_.compile("m.cpp", "m.bc");
        COMPARE_IDS(findingsFor("m.bc", "m.prof"), "");
        for (const QString flag : {"-gmlt", "-g0"}) {
            emitIr("bare.bc", frontEnd() << flag, "m.cpp");
            const Findings found = findingsFor("bare.bc", "m.prof");
            COMPARE_IDS(found, "no-debug-info");
            VERIFY_CONTAINS(found.text(), "-fdebug-info-for-profiling");
            QCOMPARE(found.weight(), found.weightIn("total"));
        }
        box_.trainMemProf({"m.cpp"}, "bare.prof", {"-fno-debug-info-for-profiling"});
        const Findings found = findingsFor("m.bc", "bare.prof");
        COMPARE_IDS(found, "no-debug-info");
        VERIFY_CONTAINS(found.text(), "profile it again");
        box_.must({"llvm-strip-22", "--strip-debug", "m.prof.exe", "-o", "stripped"});
        VERIFY_CONTAINS(box_.pgolens({"report", "-p", "m.prof.raw", "--binary", "stripped"}).err,
                        "[no-debug-info]");
    }
};

QTEST_GUILESS_MAIN(BuildCausesTest)
#include "BuildCausesTest.moc"
