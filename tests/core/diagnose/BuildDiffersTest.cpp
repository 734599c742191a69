#include "tests/support/Code.h"
#include "tests/support/Findings.h"

#include <QTest>

using namespace pgolens::test;

namespace {

/// `lookup` is pre-inlined into `get`.
constexpr auto cache = R"(#include <assert.h>
#include "config.h"
volatile int sink;
void (*volatile step)(int) = [](int key) { sink = key; };
struct Guard { ~Guard() { sink = 0; } };
static inline void lookup(int key) {
    Guard guard;
    step(key);
    CHECK(key);
#if USE_CACHE
    if (key % 5)
        sink = 5;
#endif
    assert(key >= 0);
    sink = 1;
}
__attribute__((noinline)) void get(int key) { if (key % 3) lookup(key); }
__attribute__((noinline)) int other(int key) { return key + 1; }
int main() { for (int i = 0; i < 1000; i++) get(other(i)); }
)";

QByteArray config(const QByteArray& useCache, const QByteArray& check = "") {
    return "#pragma once\n#define USE_CACHE " + useCache + "\n#define CHECK(x) " + check + "\n";
}

constexpr auto library = R"(volatile int sink;
int scan(int n) { for (int i = 0; i < n; i++) if (i % 3) sink = i; return n; })";
constexpr auto application = R"(int scan(int);
int main(void) { for (int i = 0; i < 100; i++) scan(i); return 0; })";

/// Two call sites reach one allocation.
constexpr auto allocating = R"([[gnu::noinline]] char* make() {
  return new char[64];
}
char* volatile kept;
int main() {
  kept = make();
  kept = make();
})";

QByteArray allocation(int line, int lifetime) {
    return QString(R"(      - Callstack:
          - { Function: _Z4makev, LineOffset: 1, Column: 10, IsInlineFrame: false }
          - { Function: main, LineOffset: %1, Column: 10, IsInlineFrame: false }
        MemInfoBlock: { AllocCount: 1, TotalSize: 64, TotalLifetime: %2, TotalLifetimeAccessDensity: 1 }
)")
        .arg(line)
        .arg(lifetime)
        .toUtf8();
}

QByteArray heapProfile(bool isAlwaysCold) {
    constexpr int cold = 1'000'000;
    return "---\nHeapProfileRecords:\n  - GUID: _Z4makev\n    AllocSites:\n" + allocation(1, cold) +
           allocation(2, isAlwaysCold ? cold : 1) + R"(    CallSites: []
  - GUID: main
    AllocSites: []
    CallSites:
      - Frames:
          - { Function: main, LineOffset: 1, Column: 10, IsInlineFrame: false }
      - Frames:
          - { Function: main, LineOffset: 2, Column: 10, IsInlineFrame: false }
...
)";
}

constexpr auto allocator = R"(#include <stdio.h>
#include <stdlib.h>
enum class __hot_cold_t : unsigned char {};
void* operator new[](size_t size, __hot_cold_t hint) { puts(int(hint) < 128 ? "cold" : "warm"); return malloc(size); })";

QStringList words(const QString& text) {
    return text.split(' ', Qt::SkipEmptyParts);
}

} // namespace

/// The causes that lie in a build's own commands. Each test ends by following the remedy.
class BuildDiffersTest : public QObject {
    Q_OBJECT

    /// Trains `cache`, and saves it as the snapshot "old".
    static void trainCache(const Sandbox& box, const QStringList& flags = {}) {
        box.write("a.cpp", cache);
        box.write("config.h", config("0"));
        box.train({"a.cpp"}, "prof", flags);
        describeCache(box, flags);
        QCOMPARE(box.pgolens({"snapshot", ".", "--kind", "instr", "-o", "old"}).status, 0);
    }
    static void describeCache(const Sandbox& box, const QStringList& flags) {
        writeDatabase(box, "compile_commands.json",
                      {QStringList{"clang++-22", "-O2", "-c"} + flags << "a.cpp"});
    }
    static Findings againstOld(const Sandbox& box) { return {box, {".", "-p", "prof", "--baseline", "old"}}; }

private Q_SLOTS:
    void namesWhatDiffers_data() {
        QTest::addColumn<QString>("trained");
        QTest::addColumn<QString>("today");
        QTest::addColumn<QByteArray>("useCache");
        QTest::addColumn<QString>("cause");
        QTest::newRow("exceptions") << "" << "-fno-exceptions" << QByteArray("0")
                                    << ": -fno-exceptions is new.";
        QTest::newRow("assertions") << "-DNDEBUG" << "" << QByteArray("0") << ": -DNDEBUG is gone.";
        QTest::newRow("header") << "" << "" << QByteArray("1") << ": USE_CACHE in config.h went from 0 to 1.";
        QTest::newRow("the tested one first") << "-DKEY=hunter2" << "-DKEY=hunter3" << QByteArray("1")
                                              << "from 0 to 1 and -DKEY has another value.";
    }
    void namesWhatDiffers() {
        QFETCH(QString, trained);
        QFETCH(QString, today);
        QFETCH(QByteArray, useCache);
        QFETCH(QString, cause);
        const Sandbox box;
        trainCache(box, words(trained));
        box.write("config.h", config(useCache));
        box.write("a.cpp", QByteArray("// Comments are no edit.\n") + cache);
        describeCache(box, words(today));
        const Findings found = againstOld(box);
        COMPARE_IDS(found, "build-differs");
        VERIFY_CONTAINS(found.text(), "source text of get is the same");
        VERIFY_CONTAINS(found.text(), cause);
        QCOMPARE(found.weight(), found.weightIn("total") - found.weightIn("matched"));

        QCOMPARE(box.pgolens({"repair", ".", "-p", "prof", "--baseline", "old", "-o", "repaired"}).status, 0);
        COMPARE_IDS(Findings(box, {".", "-p", "repaired"}), "");
        box.train({"a.cpp"}, "fresh", words(today));
        COMPARE_IDS(Findings(box, {".", "-p", "fresh"}), "");
        box.write("config.h", config("0"));
        describeCache(box, words(trained));
        COMPARE_IDS(againstOld(box), "");
    }

    void blamesAnEditOnlyWhereTheTextChanged() {
        const Sandbox box;
        trainCache(box);
        box.write("a.cpp", QByteArray(cache).replace("sink = 1;", "if (key & 8) sink = 1;"));
        const Findings edited = againstOld(box);
        COMPARE_IDS(edited, "edited-callee");
        VERIFY_CONTAINS(edited.text(), "The cause is an edit of lookup.");

        // Among edits, a new switch that the function does not test is no suspect.
        box.write("a.cpp", QByteArray(cache).replace("key + 1", "key + 2"));
        box.write("config.h", config("0", "if ((x) & 8) sink = 8") + "#define HAS_NEWS 1\n");
        const Findings byMacro = againstOld(box);
        COMPARE_IDS(byMacro, "edited-callee");
        VERIFY_CONTAINS(byMacro.text(), "lookup changed, though not its text");
    }

    void bareIrDoesNotSayWhichFlag() {
        const Sandbox box;
        trainCache(box);
        box.compile("a.cpp", "new.bc", {"-DNDEBUG"});
        const Findings found(box, {"new.bc", "-p", "prof", "--baseline", "old"});
        COMPARE_IDS(found, "build-differs");
        VERIFY_CONTAINS(found.text(), "do not record which");
    }

    void namesTheCompiler() {
        const Sandbox box;
        if (box.run({"clang++-14", "--version"}).status != 0)
            QSKIP("clang 14 is not installed");
        box.write("a.cpp",
                  "#include <vector>\nint main() { std::vector<long*> v; for (int i = 0; i < 1000; i++) "
                  "v.push_back(new long); return v.size() == 3; }");
        box.must({"clang++-14", "-O2", "-fprofile-generate", "a.cpp", "-o", "a"});
        box.must({"./a"}, {"LLVM_PROFILE_FILE=raw"});
        box.must({"llvm-profdata-14", "merge", "raw", "-o", "prof"});
        writeDatabase(box, "old/compile_commands.json", {{"clang++-14", "-O2", "-c", "a.cpp"}});
        describeCache(box, {});
        const Findings found = againstOld(box);
        COMPARE_IDS(found, "compiler-differs");
        VERIFY_CONTAINS(found.text(), "trained with clang 14");

        QCOMPARE(box.pgolens({"repair", ".", "-p", "prof", "--baseline", "old", "-o", "repaired"}).status, 0);
        COMPARE_IDS(Findings(box, {".", "-p", "repaired"}), "");
        box.train({"a.cpp"}, "fresh");
        COMPARE_IDS(Findings(box, {".", "-p", "fresh"}), "");
    }

    void smallProgramsTrainedAtO0_data() {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QByteArray>("source");
        QTest::addColumn<QStringList>("code");
        const QStringList all = {".", "a.bc", "a.pgosnap"};
        QTest::newRow("a helper") << "a.c" << QByteArray(R"(volatile int k;
static int square(int x) { return x * x; }
int main(void) { for (int i = 0; i < 1000; i++) if (i % 3) k += square(i); })")
                                  << all;
        QTest::newRow("no branch") << "a.c" << QByteArray(R"(volatile int k;
static int square(int x) { return x * x; }
int main(void) { k = square(k); })")
                                   << all;
        QTest::newRow("nothing inlined") << "a.c" << QByteArray(R"(volatile int k;
__attribute__((noinline)) int pick(int x) { if (x > 3 && x < 90) return k; return 2; }
int main(void) { for (int i = 0; i < 1000; i++) k += pick(i); })")
                                         << QStringList{".", "a.bc"};
        QTest::newRow("only templates") << "a.cpp" << QByteArray(R"(#include <vector>
int main() { std::vector<int> v; for (int i = 0; i < 1000; i++) v.push_back(i); return v.size() == 3; })")
                                        << QStringList{".", "a.bc"};
    }
    void smallProgramsTrainedAtO0() {
        QFETCH(QString, file);
        QFETCH(QByteArray, source);
        QFETCH(QStringList, code);
        const Sandbox box;
        box.write(file, source);
        box.train({file}, "prof", {"-O0"});
        box.compile(file, "a.bc", {"-g0"});
        writeDatabase(box, {file});
        QCOMPARE(box.pgolens({"snapshot", ".", "--kind", "instr", "-o", "a.pgosnap"}).status, 0);
        for (const QString& given : code) {
            const Findings found(box, {given == "." ? "compile_commands.json" : given, "-p", "prof"});
            QVERIFY2(found.ids() == "pipeline-differs" && found.text().contains("-O0"),
                     qPrintable(given + found.all()));
        }
        box.train({file}, "fresh");
        COMPARE_IDS(Findings(box, {"compile_commands.json", "-p", "fresh"}), "");
    }

    void unitThatWasNotInstrumented() {
        const Sandbox box;
        box.write("lib.c", library);
        box.write("main.c", application);
        box.must({"clang-22", "-O2", "-c", "lib.c"});
        box.train({"main.c", "lib.o"}, "prof");
        writeDatabase(box, {"lib.c", "main.c"});
        const Findings guessed(box, {".", "-p", "prof"});
        COMPARE_IDS(guessed, "not-instrumented");
        VERIFY_CONTAINS(guessed.text(), "or it is newer than the profile");

        writeDatabase(box, "old/compile_commands.json",
                      {words("clang-22 -O2 -c lib.c"), words("clang-22 -O2 -fprofile-generate -c main.c")});
        VERIFY_CONTAINS(againstOld(box).text(), "instruments other units, but not lib.c");
        writeDatabase(box, "old/compile_commands.json", {words("clang-22 -O2 -c main.c")});
        COMPARE_IDS(againstOld(box), "untrained");

        box.train({"main.c", "lib.c"}, "prof");
        COMPARE_IDS(Findings(box, {".", "-p", "prof"}), "");
    }

    void unitWithoutTheUseFlag() {
        const Sandbox box;
        box.write("lib.c", library);
        box.write("main.c", application);
        box.train({"main.c", "lib.c"}, "prof");
        const QString use = "clang-22 -O2 -fprofile-use=prof -c ";
        QList<QStringList> commands = {words("clang-22 -O2 -c lib.c"), words(use + "main.c")};
        writeDatabase(box, "compile_commands.json", commands);
        const Findings found(box, {".", "-p", "prof"});
        COMPARE_IDS(found, "profile-not-used");
        VERIFY_CONTAINS(found.text(), "Add -fprofile-use to the flags of lib.c");
        // All but the two counters of main.
        QCOMPARE(found.weight(), found.weightIn("total") - 101);
        QVERIFY2(!found.health().contains("uses all"), qPrintable(found.health()));
        QCOMPARE(box.pgolens({"report", ".", "-p", "prof", "--fail-under", "5"}).status, 1);
        QCOMPARE(box.pgolens({"report", ".", "-p", "prof", "--fail-under", "1"}).status, 0);

        // Another target may still compile the file without it.
        writeDatabase(box, "compile_commands.json", commands << words(use + "lib.c"));
        COMPARE_IDS(Findings(box, {".", "-p", "prof"}), "");
    }

    void mainOfAnotherProgram() {
        const Sandbox box;
        box.write("main.c", QByteArray(library) + application);
        box.write("tool.c", "int puts(const char*); int main(int n, char** v) { if (n > 1) puts(*v); }");
        box.train({"main.c"}, "prof");
        VERIFY_CONTAINS(box.run(words("clang-22 -O2 -fprofile-use=prof -c tool.c")).err, "mismatch");
        writeDatabase(box, {"tool.c", "main.c"});
        const Findings found(box, {".", "-p", "prof"});
        COMPARE_IDS(found, "other-main");
        VERIFY_CONTAINS(found.text(), "another program, in tool.c");

        COMPARE_IDS(Findings(box, {".", "-p", "prof", "--exclude", "*tool.c"}), "");
        writeDatabase(box, "compile_commands.json",
                      {words("clang-22 -O2 -c tool.c"), words("clang-22 -O2 -fprofile-use=prof -c main.c")});
        COMPARE_IDS(Findings(box, {".", "-p", "prof"}), "");
    }

    void hotAttribute_data() {
        QTest::addColumn<QString>("flags");
        QTest::addColumn<bool>("isContradicted");
        QTest::newRow("never run") << "-DHOT=hot -DCALLS=0" << true;
        QTest::newRow("run once") << "-DHOT=hot -DCALLS=1" << true;
        QTest::newRow("run often") << "-DHOT=hot -DCALLS=1000000" << false;
        QTest::newRow("attribute removed") << "-DHOT= -DCALLS=0" << false;
    }
    void hotAttribute() {
        QFETCH(QString, flags);
        QFETCH(bool, isContradicted);
        const Sandbox box;
        box.write("a.c", R"(volatile int sink, calls = CALLS;
__attribute__((noinline, HOT)) void marked(void) { sink = 1; }
int main(void) { for (int i = 0; i < 5000000; i++) if (i < calls) marked(); })");
        box.train({"a.c"}, "prof", words(flags));
        QCOMPARE(box.must(words("clang-22 -O2 -fprofile-use=prof -c a.c " + flags))
                     .err.contains("annotated as a hot"),
                 isContradicted);
        writeDatabase(box, {"a.c"}, words(flags));
        COMPARE_IDS(Findings(box, {".", "-p", "prof"}), isContradicted ? "hot-attribute" : "");
    }

    void ignoredHints_data() {
        QTest::addColumn<bool>("isAlwaysCold");
        QTest::addColumn<QString>("compile");
        QTest::addColumn<QString>("link");
        QTest::addColumn<QString>("remedy");
        const QString rewrite = "-mllvm -optimize-hot-cold-new";
        const QString link = "-Wl,-mllvm,-optimize-hot-cold-new,-mllvm,-supports-hot-cold-new";
        const QString clone = "-mllvm,-enable-memprof-context-disambiguation";
        QTest::newRow("no option") << true << "" << "" << "Compile with " + rewrite;
        QTest::newRow("option") << true << rewrite << "" << "";
        QTest::newRow("LTO") << true << "-flto=thin" << "" << "Link with " + link + ".";
        QTest::newRow("LTO with options") << true << "-flto=thin" << link << "";
        QTest::newRow("contexts") << false << rewrite << ""
                                  << "-flto=thin, and link with " + link + "," + clone;
        QTest::newRow("contexts, LTO") << false << "-flto=thin" << link << "Link with -Wl," + clone + ".";
        QTest::newRow("contexts, LTO with options") << false << "-flto=thin" << link + "," + clone << "";
    }
    /// There is a finding exactly where the real program's allocator gets no cold hint.
    void ignoredHints() {
        QFETCH(bool, isAlwaysCold);
        QFETCH(QString, compile);
        QFETCH(QString, link);
        QFETCH(QString, remedy);
        const Sandbox box;
        if (box.run({"ld.lld-22", "--version"}).status != 0)
            QSKIP("lld 22 is not installed");
        box.write("a.cpp", allocating);
        box.write("allocator.cpp", allocator);
        box.write("heap.yaml", heapProfile(isAlwaysCold));
        box.must(words("llvm-profdata-22 merge heap.yaml -o prof"));
        box.must(words("clang-22 -shared -fPIC allocator.cpp -o libtcmalloc.so"));
        const QStringList compiler =
            words("clang++-22 -O2 -g -fmemory-profile-use=prof " + compile + " -o a.o -c a.cpp");
        const auto linker = [&](const QString& library) {
            return words("clang++-22 -O2 -flto=thin -fuse-ld=lld " + link + " " + library + " -o a a.o");
        };
        box.must(compiler);
        box.must(linker("./libtcmalloc.so"));
        QCOMPARE(box.must({"./a"}).out.contains("cold"), remedy.isEmpty());

        writeDatabase(box, "compile_commands.json", {compiler, linker("./libtcmalloc.so")});
        const Findings found(box, {".", "-p", "prof"});
        COMPARE_IDS(found, remedy.isEmpty() ? "" : "hints-ignored");
        VERIFY_CONTAINS(found.text(), remedy);
        if (remedy.isEmpty()) {
            writeDatabase(box, "compile_commands.json", {compiler, linker("")});
            VERIFY_CONTAINS(Findings(box, {".", "-p", "prof"}).text(), "Link TCMalloc");
        }
    }

    void memProfAtO0() {
        const Sandbox box;
        box.write("a.cpp", allocating);
        box.write("heap.yaml", heapProfile(true));
        writeDatabase(box, {"a.cpp"}, words("-g -O0"));
        const Findings found(box, {".", "-p", "heap.yaml"});
        COMPARE_IDS(found, "profile-not-used");
        QCOMPARE(found.weight(), 128);
        writeDatabase(box, {"a.cpp"}, words("-g -O1"));
        COMPARE_IDS(Findings(box, {".", "-p", "heap.yaml"}), "");
    }
};

QTEST_GUILESS_MAIN(BuildDiffersTest)
#include "BuildDiffersTest.moc"
