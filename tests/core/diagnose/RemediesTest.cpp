#include "tests/support/Code.h"
#include "tests/support/Findings.h"
#include "tests/support/Profiles.h"

#include <QDir>
#include <QProcess>
#include <QRegularExpression>
#include <QTest>

using namespace pgolens::test;

namespace {

constexpr auto branchy = R"(#include <unistd.h>
volatile int sink;
int __llvm_profile_write_file(void);
void __llvm_profile_reset_counters(void);
int rest(int);
__attribute__((noinline)) static void helper(int x) {
    if (x % 3 == 0)
        sink = x;
}
static int scale(int x) { return x > sink ? x * 3 : sink; }
void (*volatile step)(int) = helper;
int main(int count, char** words) {
    for (int i = 0; i < 2000; ++i)
        step(scale(i));
#ifdef END
    END;
#endif
}
)";

constexpr auto callback = R"(void callee(void);
void (*volatile step)(void) = callee;
int main(void) { for (int i = 0; i < 2000; ++i) step(); }
)";

constexpr auto coroutine = R"(#include <coroutine>
struct Task {
    struct promise_type {
        Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
        std::suspend_always initial_suspend() { return {}; }
        std::suspend_always final_suspend() noexcept { return {}; }
        void return_void() {}
        void unhandled_exception() {}
    };
    std::coroutine_handle<promise_type> handle;
};
__attribute__((noinline)) Task count(int n) { while (n--) co_await std::suspend_always(); }
int main() { for (Task task = count(9000); !task.handle.done();) task.handle.resume(); }
)";

constexpr auto allocating = R"(#include <stdlib.h>
#include <unistd.h>
void* volatile kept;
inline void* allocate(int n) { return ALLOCATE; }
__attribute__((noinline)) void fill(int n) { kept = allocate(n); *(volatile char*)kept = 1; }
int main() { for (int i = 1; i < 50; ++i) fill(1000 * i); }
)";

/// Each of 200 indirect calls reaches 20 functions.
QByteArray dispatcher() {
    QByteArray text = "volatile int sink;\n";
    QByteArray table;
    for (int index = 0; index < 20; ++index) {
        text += QString("void f%1(void) { sink = %1; }\n").arg(index).toUtf8();
        table += QString("f%1,").arg(index).toUtf8();
    }
    return text + "void (*volatile table[])(void) = {" + table + "};\n" +
           "int main(void) { for (int i = 0; i < 200; ++i) { " +
           QByteArray("table[i % 20]();").repeated(200) + " } }";
}

/// Builds a program, and has `llvm-profgen` make "prof" of a recording in which all of `helper` ran 100
/// times.
void sample(const Sandbox& box, const QStringList& words) {
    box.must(QStringList{"clang-22", "-O2", "-no-pie", "-o", "a"} + words);
    // Probes give it a mangled name, with a suffix.
    const QRegularExpressionMatch symbol =
        QRegularExpression(R"(helper\S* t (\w+) (\w+))").match(box.must({"llvm-nm-22", "-P", "a"}).out);
    const qulonglong start = symbol.captured(1).toULongLong(nullptr, 16);
    const qulonglong last = start + symbol.captured(2).toULongLong(nullptr, 16) - 1;
    box.write("ranges", QString("1\n%1-%2:100\n0\n").arg(start, 0, 16).arg(last, 0, 16).toUtf8());
    box.must(
        {"llvm-profgen-22", "--binary=a", "--unsymbolized-profile=ranges", "--use-offset=0", "-o", "prof"});
}

/// Runs steps, between semicolons:
///   db WORDS      writes the compile database "db", for one command of clang at -O2
///   ir WORDS      compiles to the front-end IR "ir.bc"
///   train WORDS   builds with instrumentation, runs that, and leaves the profile "prof"
///   heap WORDS    the same for MemProf
///   sample WORDS  the same for samples
///   strip-values  takes the targets out of "prof", as reading a program's memory would
/// Any other step is a command.
void perform(const Sandbox& box, const QString& steps) {
    for (const QString& step : steps.split(';', Qt::SkipEmptyParts)) {
        QStringList words = QProcess::splitCommand(step);
        const QString verb = words.takeFirst();
        if (verb == "db")
            writeDatabase(box, "db/compile_commands.json", {QStringList{"clang-22", "-O2", "-c"} + words});
        else if (verb == "ir")
            box.compile(words.last(), "ir.bc", words.first(words.size() - 1));
        else if (verb == "train")
            box.train({words.last()}, "prof", words.first(words.size() - 1));
        else if (verb == "heap")
            box.trainMemProf({words.last()}, "prof", words.first(words.size() - 1));
        else if (verb == "sample")
            sample(box, words);
        else if (verb == "strip-values")
            box.write("prof", llvmText(box, {"prof"}, /*isSample=*/false)
                                  .replace(QRegularExpression("\n1\ncallee:\\d+"), "\n0")
                                  .toUtf8());
        else if (verb == "pgolens")
            QCOMPARE(box.pgolens(words).status, 0);
        else
            box.must(QStringList(verb) + words);
    }
}

/// A fault, and one way to mend it that its finding prints.
struct Case {
    QString id;
    /// Steps, and the arguments of the report after them.
    QString fault;
    QString report;
    /// The words of the finding that `remedy` follows.
    QString advice;
    QString remedy;
    /// Empty for the same as `report`.
    QString laterReport;
};

QList<Case> casesOfNamesAndCode() {
    const QString db = "db -p prof";
    const QString ir = "ir.bc -p prof";
    const QString bare = "-mllvm -static-func-full-module-prefix=false";
    const QString unique = "-funique-internal-linkage-names";
    const QString emit = "train a.c; clang-22 -c -emit-llvm a.c -o ir.bc ";
    const QString lines = "-gline-tables-only -fdebug-info-for-profiling";
    const QString probes = lines + " -fpseudo-probe-for-profiling";
    return {
        {"path-prefix", "train a.c; db ./a.c", db, "spell the path as in training", "db a.c"},
        {"path-prefix", "train a.c; db ./a.c", db, bare + " in both",
         "train " + bare + " a.c; db " + bare + " ./a.c"},
        {"symbol-suffix", "train " + unique + " a.c; db a.c", db, "add " + unique, "db " + unique + " a.c"},
        {"symbol-suffix", "train a.c; db " + unique + " a.c", db, "built with that flag too",
         "train " + unique + " a.c"},
        {"pipeline-differs", "train -fno-inline a.c; db a.c", db, "Train again with the flags of the build",
         "train a.c"},
        {"pipeline-differs", "train a.c; db -fno-inline a.c", db, "take -fno-inline out", "db a.c"},
        {"pipeline-differs", "train -mllvm -disable-vp a.c; db a.c", db, "without that flag", "train a.c"},
        {"wrong-stage", emit + "-O2", ir, "Give compile_commands.json", "db a.c", db},
        {"wrong-stage", emit + "-O2 -fprofile-generate", ir, "-Xclang -disable-llvm-passes", "ir a.c"},
        {"wrong-stage", emit + "-O2 -fprofile-use=prof", ir, "without -fprofile-use", "ir a.c"},
        {"wrong-stage", emit, ir, "with the build's -O level", "ir a.c"},
        {"pipeline-differs",
         "train -O0 inlined.c; clang-22 -c -emit-llvm -Xclang -disable-llvm-passes inlined.c -o ir.bc", ir,
         "pass -O 0", "", ir + " -O 0"},
        {"wrong-stage", "train a.c; ir a.c", ir + " --as-is", "Leave out --as-is", "", ir},
        {"wrong-program", "db a.c", "db -p other", "train this program", "train a.c", db},
        {"no-debug-info", "ir -g0 a.c", "ir.bc -p samples", lines, "ir -g0 " + lines + " a.c"},
        {"profile-not-used", "sample " + probes + " a.c; db -fprofile-sample-use=prof a.c", db,
         "Add -fpseudo-probe-for-profiling", "db -fprofile-sample-use=prof " + probes + " a.c"},
        {"no-debug-info",
         "sample " + probes +
             " a.c; clang-22 -O1 -c -emit-llvm -Xclang -disable-llvm-passes "
             "-funique-internal-linkage-names " +
             lines + " a.c; opt-22 -passes=sroa a.bc -o ir.bc",
         ir + " --as-is", "-fpseudo-probe-for-profiling", "db " + probes + " a.c", db},
    };
}

QList<Case> casesOfTraining() {
    const QString db = "db -p prof";
    const QString build = "clang-22 -O2 -fprofile-generate -o a ";
    const QString run = "; env LLVM_PROFILE_FILE=prof ./a";
    const auto runs = [](const QString& file) {
        return ("; env LLVM_PROFILE_FILE=" + file + " ./a").repeated(4) + "; pgolens merge " +
               file.section('/', 0, 0) + " -o prof";
    };
    const QString pie =
        "db many.c; " + build + "-fPIE -pie -mllvm -vp-static-alloc=false many.c" + runs("shared/%m.profraw");
    const QString leave = "\"-DEND=__llvm_profile_write_file(), _exit(0)\" a.c";
    const QString reset = "\"-DEND=__llvm_profile_reset_counters()\" a.c";
    const QString idle = "clang-22 -O2 -c -emit-llvm -Xclang -disable-llvm-passes rest.c; ";
    const QString sometimes = "\"-DEND=if (count > 1) sink = rest(count)\"";
    return {
        {"wrong-kind", "db a.c; train -mllvm -pgo-function-entry-coverage a.c", db,
         "-fprofile-generate alone", "train a.c"},
        {"empty-profile", "db " + leave + "; train " + reset, db, "__llvm_profile_write_file()",
         "train " + leave},
        {"empty-profile", "db -gmlt -fdebug-info-for-profiling a.c; sample a.c", db,
         "the very program that ran", "sample -gmlt -fdebug-info-for-profiling a.c"},
        {"corrupt-counter", "", "-p corrupt", "--no-function=NAME",
         "llvm-profdata-22 merge --sample --no-function=helper corrupt -o prof", "-p prof"},
        {"unresolved-targets", pie, db, "with %p", runs("own/%p.profraw")},
        {"unresolved-targets", pie, db, "-no-pie",
         build + "-no-pie -mllvm -vp-static-alloc=false many.c" + runs("fixed/%m.profraw")},
        {"unresolved-targets", "db many.c; train many.c", db, "-vp-counters-per-site=N",
         "train -mllvm -vp-counters-per-site=20 many.c"},
        {"unresolved-targets", "db callback.c; clang-22 -c callee.c; train callee.o callback.c", db,
         "build it with -fprofile-generate", "train callee.c callback.c"},
        {"unresolved-targets", "db callback.c; train callee.c callback.c; strip-values", db,
         "writes its own raw file", "train callee.c callback.c"},
        {"untrained", idle + "ir " + sometimes + " a.c; " + build + sometimes + " a.c rest.c" + run,
         "ir.bc rest.bc -p prof", "join the profiles with pgolens merge",
         "env LLVM_PROFILE_FILE=more ./a too; pgolens merge prof more -o both", "ir.bc rest.bc -p both"},
    };
}

QList<Case> casesOfMemProf() {
    const QString byNew = "\"-DALLOCATE=new char[n]\" heap.cpp";
    const QString byMalloc = "-DALLOCATE=malloc(n) heap.cpp";
    const QString ready = "heap " + byNew + "; db -g " + byNew;
    const QString db = "db -p prof";
    const QString allCold = db + " --cold-lifetime 0 --cold-density 1e9";
    const QString lifetime = "-mllvm -memprof-ave-lifetime-cold-threshold=";
    const QString density = "-mllvm -memprof-lifetime-access-density-cold-threshold=";
    return {
        {"no-hints", ready, db + " --cold-density 1e9", lifetime, "db -g " + lifetime + "0 " + byNew},
        {"no-hints", ready, db + " --cold-lifetime 1 --cold-density 1e9", "Profile a longer run",
         "heap \"-DALLOCATE=usleep(n == 49000 ? 1100000 : 0), new char[n]\" heap.cpp"},
        {"no-hints", "heap " + byNew + "; db -g " + density + "0 " + byNew, db + " --cold-lifetime 0",
         density, "db -g " + density + "1e9 " + byNew},
        {"no-hints", "heap " + byMalloc + "; db -g " + byMalloc, allCold, "Allocate with operator new",
         ready},
        {"no-debug-info", "heap " + byNew + "; db -gmlt " + byNew, allCold,
         "-fdebug-info-for-profiling beside -gmlt", "db -gmlt -fdebug-info-for-profiling " + byNew},
        {"no-debug-info", "heap -fno-debug-info-for-profiling " + byNew + "; db -g " + byNew, allCold,
         "profile it again", ready},
    };
}

} // namespace

/// Does what each finding advises, and sees it go away. The tests of the causes follow the other remedies,
/// such as repair.
class RemediesTest : public QObject {
    Q_OBJECT

    static void layOut(const Sandbox& box) {
        box.write("a.c", branchy);
        box.write("rest.c", "int rest(int x) { return x > 3 ? x / 7 : 1; }");
        box.write("many.c", dispatcher());
        box.write("callback.c", callback);
        box.write("callee.c", "void callee(void) {}");
        box.write(
            "inlined.c",
            "static inline __attribute__((always_inline)) int f(int x) { if (x > 1) return x; return 0; }\n"
            "int main(int count, char** words) { return f(count); }");
        box.write("heap.cpp", allocating);
        box.write("samples", "helper:134:100\n 1: 100\n 2: 34\nmain:200:1\n 2: 100 helper:100\n");
        box.write("corrupt", "helper:134:100\n 1: 18446744073709551000\nmain:200:1\n 2: 100\n");
        box.write("other", ":ir\ncollatz\n1\n2\n5000\n100\n\nmain\n2\n1\n1\n");
    }

private Q_SLOTS:
    void remedyEndsTheFinding_data() {
        QTest::addColumn<Case>("given");
        for (const Case& given : casesOfNamesAndCode() + casesOfTraining() + casesOfMemProf())
            QTest::newRow(qPrintable(given.id + ": " + given.advice)) << given;
    }
    void remedyEndsTheFinding() {
        QFETCH(Case, given);
        const Sandbox box;
        if (given.fault.contains("-pie") && box.read("/proc/sys/kernel/randomize_va_space").startsWith('0'))
            QSKIP("addresses are not randomised here");
        layOut(box);
        perform(box, given.fault);
        const Findings found(box, given.report.split(' '));
        COMPARE_IDS(found, given.id);
        VERIFY_CONTAINS(found.text(), given.advice);
        perform(box, given.remedy);
        COMPARE_IDS(
            Findings(box, (given.laterReport.isEmpty() ? given.report : given.laterReport).split(' ')), "");
    }

    void framePointersGiveWholeStacks() {
        const Sandbox box;
        layOut(box);
        const auto findingsWith = [&box](const QString& flags, const QString& log) {
            const QString compile = " -gmlt -fdebug-info-for-profiling \"-DALLOCATE=new char[n]\" heap.cpp";
            perform(box, "db" + compile + "; clang++-22 -O2 -fmemory-profile -o a " + flags + compile +
                             "; env MEMPROF_OPTIONS=log_path=" + log + " ./a");
            return Findings(box, {"db", "-p", QDir(box.path()).entryList({log + ".*"}).value(0), "--binary",
                                  "a", "--cold-lifetime", "0", "--cold-density", "1e9"});
        };
        const Findings found = findingsWith("", "short");
        COMPARE_IDS(found, "short-stacks");
        const QString flags =
            "-fno-omit-frame-pointer -mno-omit-leaf-frame-pointer -fno-optimize-sibling-calls";
        VERIFY_CONTAINS(found.text(), flags);
        COMPARE_IDS(findingsWith(flags, "whole"), "");
    }

    void emptyFileMayBeOfSamples() {
        const Sandbox box;
        box.write("app.afdo", "");
        VERIFY_CONTAINS(box.pgolens({"report", "-p", "app.afdo"}).err, "llvm-profgen");
    }

    void resumingACoroutineNeedsNoRemedy() {
        const Sandbox box;
        box.write("task.cpp", coroutine);
        perform(box, "train -std=c++20 task.cpp; db -std=c++20 task.cpp; ir -std=c++20 -g0 task.cpp");
        for (const QString code : {"db", "ir.bc"})
            COMPARE_IDS(Findings(box, {code, "-p", "prof"}), "");
        VERIFY_CONTAINS(Findings(box, {"-p", "prof"}).text(), "coroutines");
    }
};

QTEST_GUILESS_MAIN(RemediesTest)
#include "RemediesTest.moc"
