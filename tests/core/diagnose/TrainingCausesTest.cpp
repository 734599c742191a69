#include "tests/support/Findings.h"
#include "tests/support/Paths.h"

#include <QDir>
#include <QTest>

using namespace pgolens::test;

namespace {

constexpr auto source = R"(#include <unistd.h>
volatile int sink;
int __llvm_profile_dump(void);
void __llvm_profile_reset_counters(void);
__attribute__((noinline)) void odd(int x) { if (x % 4) sink = x; }
__attribute__((noinline)) void even(int x) { sink = x; }
void (*volatile steps[2])(int) = {even, odd};
int main(void) {
    for (int i = 0; i < 1000; ++i)
        steps[i % 2](i);
    END;
}
)";

/// Each of `sites` indirect calls reaches each of `targets` functions 10 times.
QByteArray dispatcher(int sites, int targets) {
    QByteArray text = "volatile int sink;\n";
    QByteArray table;
    for (int index = 0; index < targets; ++index) {
        text += QString("void f%1(void) { sink = %1; }\n").arg(index).toUtf8();
        table += QString("f%1,").arg(index).toUtf8();
    }
    return text + "void (*volatile table[])(void) = {" + table + "};\n" +
           QString("int main(void) { for (int i = 0; i < 10 * %1; ++i) { %2 } }\n")
               .arg(QString::number(targets), QString("table[i % %1]();").arg(targets).repeated(sites))
               .toUtf8();
}

} // namespace

/// The causes that lie in the training run and its file; and profiles in which there are none.
class TrainingCausesTest : public QObject {
    Q_OBJECT

    Sandbox box_;

    void build(const QStringList& flags) {
        box_.must(QStringList{"clang-22", "-O2", "a.c", "-o", "program"} + flags);
    }
    void run(const QString& raw) { box_.must({box_.path("program")}, {"LLVM_PROFILE_FILE=" + raw}); }
    /// The message of a report that fails as bad input.
    QString refusal(const QString& profile) {
        const Run run = box_.pgolens({"report", "a.bc", "-p", profile});
        return run.status == 2 ? run.err.trimmed() : "no refusal";
    }

private Q_SLOTS:
    void initTestCase() {
        box_.write("a.c", source);
        box_.train({"a.c"}, "a.prof", {"-DEND="});
        box_.compile("a.c", "a.bc", {"-DEND="});
        COMPARE_IDS(Findings(box_, {"a.bc", "-p", "a.prof"}), "");
        COMPARE_IDS(Findings(box_, {"-p", "a.prof"}), "");
    }

    void wrongKind_data() {
        QTest::addColumn<QStringList>("flags");
        QTest::addColumn<QString>("lesson");
        QTest::newRow("front end") << QStringList{"-fprofile-instr-generate"} << "Give compile_commands.json";
        QTest::newRow("CS layer") << QStringList{"-fprofile-use=a.prof", "-fcs-profile-generate"}
                                  << "only the CS layer";
        QTest::newRow("entries") << QStringList{"-fprofile-generate", "-mllvm",
                                                "-pgo-function-entry-coverage"}
                                 << "which functions ran";
        QTest::newRow("blocks") << QStringList{"-fprofile-generate", "-mllvm", "-pgo-block-coverage"}
                                << "--mllvm -pgo-block-coverage";
    }
    void wrongKind() {
        QFETCH(QStringList, flags);
        QFETCH(QString, lesson);
        build(flags << "-DEND=");
        run("kind.raw");
        const Findings found(box_, {"a.bc", "-p", "kind.raw"});
        COMPARE_IDS(found, "wrong-kind");
        VERIFY_CONTAINS(found.text(), lesson);
        if (flags.contains("-fcs-profile-generate")) {
            QCOMPARE(box_.pgolens({"merge", "a.prof", "kind.raw", "-o", "both"}).status, 0);
            COMPARE_IDS(Findings(box_, {"a.bc", "-p", "both"}), "");
        } else if (flags.contains("-pgo-block-coverage")) {
            COMPARE_IDS(Findings(box_, {"a.bc", "-p", "kind.raw", "--mllvm", "-pgo-block-coverage"}), "");
        }
    }

    void emptyProfile() {
        build({"-fprofile-generate", "-DEND=_exit(0)"});
        run("exit.raw");
        VERIFY_CONTAINS(refusal("exit.raw"), "%c");
        QVERIFY(refusal("exit.raw").endsWith("[empty-profile]"));

        build(
            {"-fprofile-generate", "-DEND=__llvm_profile_reset_counters(); __llvm_profile_dump(); _exit(0)"});
        run("zero.raw");
        box_.must({"llvm-profdata-22", "merge", "exit.raw", "-o", "nothing.prof"});
        for (const QString profile : {"zero.raw", "nothing.prof"}) {
            const Findings found(box_, {"a.bc", "-p", profile});
            COMPARE_IDS(found, "empty-profile");
            VERIFY_CONTAINS(found.text(), "%c");
        }
        box_.write("samples", "main:0:0\n 1: 0\n");
        COMPARE_IDS(Findings(box_, {"-p", "samples"}), "empty-profile");
    }

    void continuousModeKeepsCountersIfValuesAreOff() {
        build({"-fprofile-generate", "-fprofile-continuous", "-DEND=_exit(0)"});
        run("%ckept.raw");
        VERIFY_CONTAINS(box_.pgolens({"report", "-p", "kept.raw"}).err, "-mllvm -disable-vp [truncated]");
        build({"-fprofile-generate", "-fprofile-continuous", "-mllvm", "-disable-vp", "-DEND=_exit(0)"});
        run("%cplain.raw");
        box_.compile("a.c", "exit.bc", {"-DEND=_exit(0)"});
        const Findings found(box_, {"exit.bc", "--mllvm=-disable-vp", "-p", "plain.raw"});
        COMPARE_IDS(found, "");
        QVERIFY(found.weightIn("matched") > 0);
    }

    void truncated() {
        for (const QString profile : {"a.prof.raw", "a.prof"}) {
            box_.write("cut", box_.read(profile).left(300));
            VERIFY_CONTAINS(refusal("cut"), "cut short");
            QVERIFY(refusal("cut").endsWith("[truncated]"));
        }
    }

    void formatVersion() {
        box_.write("old", box_.read("a.prof.raw").replace(8, 1, "\x08"));
        VERIFY_CONTAINS(refusal("old"), "LLVM 14 to 17");
        QVERIFY(refusal("old").endsWith("[format-version]"));
        box_.write("future", box_.read("a.prof").replace(8, 1, "\x63"));
        VERIFY_CONTAINS(refusal("future"), "newer than 22");
        QVERIFY(refusal("future").endsWith("[format-version]"));
    }

    void corruptCounter() {
        QString text = box_.must({"llvm-profdata-22", "merge", "--text", "a.prof"}).out;
        text.replace(QRegularExpression("(even\n(?:.*\n){5})500"), "\\1" + QString::number(1LL << 62));
        box_.write("corrupt", text.toUtf8());
        for (const QStringList& code : {QStringList{"a.bc"}, QStringList()}) {
            const Findings found(box_, code + QStringList{"-p", "corrupt"});
            COMPARE_IDS(found, "corrupt-counter");
            VERIFY_CONTAINS(found.text(), "4,611,686,018,427,387,904, as in even");
            VERIFY_CONTAINS(found.text(), "would be 500");
        }
        QCOMPARE(box_.pgolens({"repair", "a.bc", "-p", "corrupt", "-o", "repaired"}).status, 0);
        COMPARE_IDS(Findings(box_, {"a.bc", "-p", "repaired"}), "");

        box_.write("samples", "main:100:1\n 1: 18446744073709551000\n");
        COMPARE_IDS(Findings(box_, {"-p", "samples"}), "corrupt-counter");
    }

    void runsOfAPieShareAFile() {
        if (box_.read("/proc/sys/kernel/randomize_va_space").startsWith('0'))
            QSKIP("addresses are not randomised here");
        build({"-fprofile-generate", "-fPIE", "-pie", "-DEND="});
        for (int count = 0; count < 3; ++count)
            run("pie/%m.raw");
        const QString raw = "pie/" + QDir(box_.path("pie")).entryList(QDir::Files).value(0);
        box_.must({"llvm-profdata-22", "merge", raw, "-o", "pie.prof"});
        for (const QStringList& input : {QStringList{"a.bc", "-p", raw}, QStringList{"-p", "pie.prof"}}) {
            const Findings found(box_, input);
            COMPARE_IDS(found, "unresolved-targets");
            VERIFY_CONTAINS(found.text(), "66.7% of the indirect calls");
            VERIFY_CONTAINS(found.text(), "%m");
            QCOMPARE(found.weight(), 2000);
        }
    }

    void targetsFindNoRoom_data() {
        QTest::addColumn<int>("sites");
        QTest::addColumn<int>("targets");
        QTest::addColumn<QString>("lesson");
        QTest::newRow("out of counters") << 200 << 20 << "-vp-counters-per-site";
        QTest::newRow("too many at a site") << 1 << 60 << "LLVM_VP_MAX_NUM_VALS_PER_SITE";
    }
    void targetsFindNoRoom() {
        QFETCH(int, sites);
        QFETCH(int, targets);
        QFETCH(QString, lesson);
        box_.write("many.c", dispatcher(sites, targets));
        box_.train({"many.c"}, "many.prof");
        box_.compile("many.c", "many.bc");
        const Findings found(box_, {"many.bc", "-p", "many.prof"});
        COMPARE_IDS(found, "unresolved-targets");
        VERIFY_CONTAINS(found.text(), lesson);

        qint64 recorded = 0;
        const QString text = box_.must({"llvm-profdata-22", "merge", "--text", "many.prof"}).out;
        for (const QRegularExpressionMatch& target : QRegularExpression("\nf\\d+:(\\d+)").globalMatch(text))
            recorded += target.captured(1).toInt();
        QCOMPARE(found.weight(), 10 * sites * targets - recorded);

        // The remedy works.
        box_.must({"clang-22", "-O2", "-fprofile-generate", "-mllvm", "-vp-static-alloc=false", "many.c",
                   "-o", "program"});
        box_.must({box_.path("program")}, {"LLVM_PROFILE_FILE=all.raw", "LLVM_VP_MAX_NUM_VALS_PER_SITE=255"});
        COMPARE_IDS(Findings(box_, {"many.bc", "-p", "all.raw"}), "");
    }

    void untrained() {
        box_.write("idle.c", "int rest(int x) { return x > 3 ? x / 7 : 1; }");
        box_.compile("idle.c", "idle.bc");
        box_.train({"a.c", "idle.c"}, "linked.prof", {"-DEND="});
        box_.write("samples", "main:1000:1\n 2: 1000\n");
        for (const auto& [profile, lesson] : {std::pair("linked.prof", "counters are 0"),
                                              {"a.prof", "not in the trained program"},
                                              {"samples", "no sample"}}) {
            const Findings found(box_, {"a.bc", "idle.bc", "-p", profile});
            COMPARE_IDS(found, "untrained");
            VERIFY_CONTAINS(found.text(), "code of idle.c");
            VERIFY_CONTAINS(found.text(), lesson);
        }
    }

    void noHints() {
        box_.write("heap.cpp", R"(#include <stdlib.h>
void* volatile kept;
int main() { for (int i = 0; i < 100; ++i) { kept = ALLOCATE; *(volatile char*)kept = 1; } })");
        const auto train = [this](const QString& allocation) {
            box_.trainMemProf({"heap.cpp"}, "heap.prof", {"-DALLOCATE=" + allocation});
            box_.compile("heap.cpp", "heap.bc", {"-DALLOCATE=" + allocation});
        };
        const QStringList input = {"heap.bc", "-p", "heap.prof"};
        train("new char[4096]");
        const Findings tooShort(box_, input);
        COMPARE_IDS(tooShort, "no-hints");
        VERIFY_CONTAINS(tooShort.text(), "too short: a cold context lives for 200 s");
        QCOMPARE(tooShort.weight(), 100 * 4096);
        VERIFY_CONTAINS(
            Findings(box_, input + QStringList{"--cold-lifetime", "0", "--cold-density", "0"}).text(),
            "--cold-density");
        const QStringList allCold = {"--cold-lifetime", "0", "--cold-density", "1e9"};
        COMPARE_IDS(Findings(box_, input + allCold), "");

        train("malloc(4096)");
        const Findings byMalloc(box_, input + allCold);
        COMPARE_IDS(byMalloc, "no-hints");
        VERIFY_CONTAINS(byMalloc.text(), "malloc");
        QCOMPARE(byMalloc.weight(), 100 * 4096);
    }

    void exampleIsHealthyOnItsOwnCode() {
        for (const QString profile : {"instr.profdata", "memprof.profdata"})
            COMPARE_IDS(Findings(box_, {sourcePath("resources/example/old/ir"), "-p",
                                        sourcePath("resources/example/old/" + profile)}),
                        "");
    }

    void corpusIsHealthyOnItsOwnCode() {
        SKIP_WITHOUT_SHARED_DATA();
        for (const QString name : {"boost", "duktape"})
            for (const QString profile : {"instr.profdata", "sample.prof", "probe.prof", "cs.prof"})
                COMPARE_IDS(
                    Findings(box_, {corpusPath(name, "new/ir"), "-p", corpusPath(name, "new/" + profile)}),
                    "");
    }
};

QTEST_GUILESS_MAIN(TrainingCausesTest)
#include "TrainingCausesTest.moc"
