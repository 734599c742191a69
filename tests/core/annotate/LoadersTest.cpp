#include "tests/support/IrText.h"
#include "tests/support/Paths.h"
#include "tests/support/Sandbox.h"

#include <QTest>

using namespace pgolens;
using namespace pgolens::test;

namespace {

const QByteArray program = R"(extern "C" void* memcpy(void*, const void*, unsigned long);
volatile int sink;
char from[64], to[64];
__attribute__((noinline)) void often(int x) { sink = x; }
__attribute__((noinline)) void seldom(int x) { sink = -x; }
void (*handlers[])(int) = {often, seldom};
__attribute__((noinline)) char* make() {
    return new char[64];
}
__attribute__((noinline)) void step(int x) {
    if (x % 4 == 0)
        sink = sink + 1;
    handlers[x % 10 == 0](x);
    memcpy(to, from, x % 50 ? 4 : x % 7);
}
int main() {
    char* volatile kept = make();
    for (int i = 0; i < 5000; i++)
        step(i);
    delete[] kept;
}
)";

/// By line offset. The blank line and the carriage returns are as a user may have saved them.
const QByteArray samples =
    "_Z4stepi:16250:5000\r\n 1: 5000\r\n 2: 1250\r\n\r\n 3: 5000 _Z5ofteni:4500 _Z6seldomi:500\r\n"
    " 4: 5000\r\n 9: 77 gone:77\r\n_Z5ofteni:4500:4500\r\n 0: 4500\r\n";

/// One context, which lives for 1.5 s with an access density of 0.02, and the callees of the indirect call.
const QByteArray allocations = R"(---
HeapProfileRecords:
  - GUID: _Z4makev
    AllocSites:
      - Callstack:
          - { Function: _Z4makev, LineOffset: 1, Column: 12, IsInlineFrame: false }
        MemInfoBlock: { AllocCount: 2, TotalSize: 128, TotalLifetime: 3000, TotalLifetimeAccessDensity: 4 }
    CallSites: []
  - GUID: _Z4stepi
    AllocSites: []
    CallSites:
      - Frames:
          - { Function: _Z4stepi, LineOffset: 3, Column: 5, IsInlineFrame: false }
        CalleeGuids: [ 0x123456789abcdef0, 0x23456789abcdef01 ]
...
)";

} // namespace

/// What ends up in the IR. clang is the oracle.
class LoadersTest : public QObject {
    Q_OBJECT

    Sandbox sandbox_;

    IrText annotate(const QStringList& options, const QString& code = "a.bc") const {
        return IrText(
            sandbox_.must(QStringList{buildPath("bin/pgolens"), "annotate", code, "-o", "-"} + options).out);
    }

    /// The module as clang has it after `pass`.
    IrText clangAfter(const QString& pass, const QStringList& flags) const {
        return IrText(sandbox_
                          .must(QStringList{"clang++-22", "-O2", "-w", "-gmlt", "-fdebug-info-for-profiling",
                                            "-S", "-emit-llvm", "a.cpp", "-o", "/dev/null", "-mllvm",
                                            "-print-after=" + pass} +
                                flags)
                          .err);
    }

private Q_SLOTS:
    void initTestCase() {
        sandbox_.write("a.cpp", program);
        sandbox_.compile("a.cpp", "a.bc");
        sandbox_.train({"a.cpp"}, "instr");
        sandbox_.write("samples", samples);
        sandbox_.write("clean-samples", QByteArray(samples).replace("\r", "").replace("\n\n", "\n"));
        sandbox_.write("allocations", allocations);
        sandbox_.must({"llvm-profdata-22", "merge", "--memprof-version=4", "allocations", "-o", "memprof"});
    }

    void equalsClang_data() {
        QTest::addColumn<QStringList>("options");
        QTest::addColumn<QString>("pass");
        QTest::addColumn<QStringList>("flags");
        const auto row = [](const QString& options, const char* pass, const QString& flags) {
            QTest::newRow(qPrintable(options)) << options.split(' ') << pass << flags.split(' ');
        };
        const QString useSamples = "-fprofile-sample-use=clean-samples";
        const QString useMemProf = "-fmemory-profile-use=memprof";
        const QString noPromotion = " -mllvm -disable-icp";
        row("-p instr", "pgo-instr-use", "-fprofile-use=instr");
        row("-p instr.raw", "pgo-instr-use", "-fprofile-use=instr");
        row("-p samples", "sample-profile", useSamples);
        row("-p samples --persist-staleness", "sample-profile",
            useSamples + " -mllvm -persist-profile-staleness");
        row("-p allocations", "memprof-use", useMemProf);
        row("-p instr -p allocations", "memprof-use", "-fprofile-use=instr " + useMemProf + noPromotion);
        row("-p allocations -p samples", "memprof-use", useSamples + " " + useMemProf + noPromotion);
    }
    void equalsClang() {
        QFETCH(QStringList, options);
        QFETCH(QString, pass);
        QFETCH(QStringList, flags);
        const QStringList expected = clangAfter(pass, flags).annotations();
        QVERIFY(!expected.empty());
        QCOMPARE(annotate(options).annotations(), expected);
    }

    void probeProfileEqualsClang() {
        const QString probe = "-fpseudo-probe-for-profiling";
        const QString probed =
            sandbox_.must({"clang++-22", "-O2", probe, "-S", "-emit-llvm", "a.cpp", "-o", "-"}).out;
        const QString checksum = QRegularExpression(R"(i64 (\d+), !"_Z4stepi")").match(probed).captured(1);
        sandbox_.write("probes", "_Z4stepi:900:400\n 1: 400\n 2: 100\n 3: 400\n !CFGChecksum: " +
                                     checksum.toUtf8() + "\n");
        const IrText annotated = annotate({"-p", "probes"});
        QCOMPARE(annotated.annotations(),
                 clangAfter("sample-profile", {probe, "-fprofile-sample-use=probes"}).annotations());
        QVERIFY(annotated.profiles("_Z4stepi").contains("branch_weights 100 300"));
    }

    void calleeGuidsBecomeAValueProfile() {
        QCOMPARE(annotate({"-p", "allocations"}).profiles("_Z4stepi"),
                 QStringList{"VP 0 2 1311768467463790320 1 2541551405711093505 1"});
    }

    void thresholdsDecideTheHint_data() {
        QTest::addColumn<QString>("hint");
        QTest::newRow("--cold-lifetime=200") << "notcold";
        QTest::newRow("--cold-lifetime=1") << "cold";
        QTest::newRow("--cold-lifetime=1.5") << "cold";
        QTest::newRow("--cold-lifetime=1.6") << "notcold";
        QTest::newRow("--cold-lifetime=4294968") << "notcold";
        QTest::newRow("--cold-lifetime=1 --cold-density=0.015") << "notcold";
        QTest::newRow("--hot-density=0") << "hot";
    }
    void thresholdsDecideTheHint() {
        QFETCH(QString, hint);
        const QStringList options =
            QStringList{"-p", "allocations"} + QString(QTest::currentDataTag()).split(' ');
        VERIFY_CONTAINS(annotate(options).annotations().join('\n'), "\"memprof\"=\"" + hint + '"');
    }

    void promotionActsOnValueProfiles() {
        const QString directCall = "call void @_Z5ofteni(";
        QVERIFY(!annotate({"-p", "instr"}).function("_Z4stepi").contains(directCall));
        VERIFY_CONTAINS(annotate({"-p", "samples", "--promote"}).function("_Z4stepi"), directCall);
        const IrText promoted = annotate({"-p", "instr", "--promote"});
        VERIFY_CONTAINS(promoted.function("_Z4stepi"), directCall);
        VERIFY_CONTAINS(promoted.function("_Z4stepi"), "i64 4, i1 false)");

        QCOMPARE(sandbox_.pgolens({"annotate", "a.bc", "-p", "instr", "-o", "loaded.bc"}).status, 0);
        QCOMPARE(annotate({"--promote"}, "loaded.bc").annotations(), promoted.annotations());
    }

    void remappingFindsRenamedFunctions() {
        sandbox_.compile("a.cpp", "renamed.bc", {"-Dstep=pace"});
        sandbox_.write("map", "\xEF\xBB\xBFname 4step 4pace\r\n");
        QCOMPARE(annotate({"-p", "instr"}, "renamed.bc").profiles("_Z4pacei"), QStringList());
        for (const QString profile : {"instr", "samples"})
            QCOMPARE(annotate({"-p", profile, "--remap", "map"}, "renamed.bc").profiles("_Z4pacei"),
                     annotate({"-p", profile}).profiles("_Z4stepi"));
    }

    void anotherClangsUnitTakesSamplesButNoCounters() {
        sandbox_.write(
            "compile_commands.json",
            R"([{"directory": ")" + sandbox_.path().toUtf8() +
                R"(", "file": "a.cpp", "command": "clang++-16 -O2 -gmlt -fdebug-info-for-profiling -c a.cpp"}])");
        const IrText sampled = annotate({"-p", "samples", "--persist-staleness"}, "compile_commands.json");
        // Clang 16 does not infer counts by flow, so it leaves the entry at the record's head count plus 1.
        QVERIFY(sampled.profiles("_Z4stepi").contains("function_entry_count 5001"));
        VERIFY_CONTAINS(sampled.annotations().join('\n'), "NumMismatchedCallsites");

        const Run run = sandbox_.pgolens({"annotate", "compile_commands.json", "-p", "instr", "-o", "-"});
        QCOMPARE(run.status, 2);
        VERIFY_CONTAINS(run.err, "this code is for clang 16");
    }

    void loadersErrorFailsTheUnit() {
        sandbox_.write("wrong", "_Z4stepi:900:400\n 1: 400\n !CFGChecksum: 1\n");
        const Run run = sandbox_.pgolens({"annotate", "a.bc", "-p", "wrong", "-o", "none.ll",
                                          "--mllvm=-min-functions-for-staleness-error=1"});
        QCOMPARE(run.status, 2);
        VERIFY_CONTAINS(run.err, "a.bc: a.cpp: The input profile significantly mismatches");
        QVERIFY(!QFile::exists(sandbox_.path("none.ll")));
    }
};

QTEST_GUILESS_MAIN(LoadersTest)
#include "LoadersTest.moc"
