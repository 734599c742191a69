#include "tests/support/Code.h"
#include "tests/support/Paths.h"

#include <QDir>
#include <QJsonArray>
#include <QTest>
#include <QtEndian>

#include <csignal>

using namespace pgolens;
using namespace pgolens::test;

class FilesAndProcessesTest : public QObject {
    Q_OBJECT

    Sandbox box_;

    /// For what only a shell sets up: streams, signals and names that are not UTF-8. "$0" is pgolens.
    Run script(const QString& text) const { return box_.run({"bash", "-c", text, buildPath("bin/pgolens")}); }

private Q_SLOTS:
    void initTestCase() {
        box_.write("p.prof", "f:10:1\n 1: 10\n");
        box_.write("m.h", "#define ONE 1\n");
        box_.write("m.c", "#include \"m.h\"\nint f(int x) {\n    return x + ONE;\n}\n");
        box_.write("flags.rsp", "-O2 -g");
        box_.write("compile_commands.json",
                   R"([{"directory": ".", "file": "m.c", "command": "clang-22 @flags.rsp -c m.c"}])");
        box_.compile("m.c", "m.bc");
    }

    void fullStreamIsStatusTwo() {
        for (const char* line : {"repair m.bc -p p.prof -o out > /dev/full", "report -p absent 2> /dev/full",
                                 "--help > /dev/full", "report -p p.prof > /dev/full"}) {
            const Run run = script(QString("\"$0\" ") + line);
            QVERIFY2(run.status == 2 && !run.err.contains("LLVM ERROR"), line);
        }
    }

    void standardOutputMayBeNamed() {
        const Run run = script(R"(echo kept > log; "$0" repair m.bc -p p.prof --text -o /dev/stdout >> log)");
        QCOMPARE(run.status, 0);
        QCOMPARE(box_.read("log"), "kept\nf:10:1\n 1: 10\n");
    }

    void outputsAppearTogether() {
        box_.write("first", "old");
        const Run run =
            box_.pgolens({"repair", "m.bc", "-p", "p.prof", "-o", "first", "--snapshot-out", "/dev/full"});
        QCOMPARE(run.status, 2);
        QCOMPARE(box_.read("first"), "old");

        box_.compile("m.c", "n.bc", {"-Df=g"});
        box_.write("annotated/m.bc", "old");
        box_.must({"ln", "-s", "/dev/full", "annotated/n.bc"});
        QCOMPARE(box_.pgolens({"annotate", "m.bc", "n.bc", "-p", "p.prof", "-o", "annotated"}).status, 2);
        QCOMPARE(box_.read("annotated/m.bc"), "old");
    }

    void nothingThatACompilerReadsIsOverwritten() {
        // The second time, the facts come from the cache.
        for (const QString input : {"flags.rsp", "m.c", "m.h", "m.h"})
            for (const QStringList& command :
                 {QStringList{"snapshot", "--kind", "sample"}, {"repair", "-p", "p.prof"}, {"annotate"}}) {
                const QByteArray content = box_.read(input);
                const Run run = box_.pgolens(command + QStringList{".", "-o", input});
                VERIFY_CONTAINS(run.err, "this is an input");
                QCOMPARE(run.status, 2);
                QCOMPARE(box_.read(input), content);
            }
    }

    void signalLeavesNothingBehind() {
        box_.write("slow-clang", "#!/bin/sh\necho $$ > started.new; mv started.new started; exec sleep 60\n");
        box_.must({"chmod", "+x", "slow-clang"});
        for (const int signal : {SIGHUP, SIGINT, SIGTERM}) {
            // Without job control, a shell starts a command in the background with SIGINT ignored.
            const Run run = script(QString(R"sh(set -m; rm -f started; mkdir -p tmp
                TMPDIR=$PWD/tmp "$0" snapshot . --kind instr --clang ./slow-clang -o s & ours=$!
                while [ ! -e started ] && kill -0 $ours; do sleep 0.02; done
                kill -%1 $ours; wait $ours; echo -n "$? $(ls -A tmp)"
                for try in $(seq 100); do grep -qs '^State:.[RS]' /proc/$(cat started)/status || exit 0; sleep 0.05; done
                echo -n the compiler runs on)sh")
                                       .arg(signal));
            QCOMPARE(run.out, QString::number(128 + signal) + ' ');
        }
    }

    void childSignalMayBeIgnored() {
        QCOMPARE(script(R"(trap '' CHLD; exec "$0" report -p p.prof)").status, 0);
    }

    void pathsMayHoldAnyBytes() {
        const Run run =
            script(R"sh(set -e; folder=$PWD/$'caf\xe9 100%2F'; mkdir "$folder"; trap 'rm -r "$folder"' EXIT
            cp p.prof m.* flags.rsp compile_commands.json "$folder"; cd "$folder"; export TMPDIR=$folder
            "$0" snapshot . -o s.pgosnap
            "$0" repair . -p "$folder/p.prof" --baseline s.pgosnap -o "$folder/r.prof" >&2
            "$0" annotate . -p "$folder/r.prof" -o "$folder/a.ll"; grep -q function_entry_count a.ll
            "$0" graph -p r.prof -o "$folder/g.svg"
            "$0" merge "$folder/r.prof" -o "$folder/m.prof"
            "$0" diff "$folder/r.prof" m.prof --code . --format json > /dev/null
            "$0" calls . "$folder/m.h" --format json > /dev/null || [ $? = 2 ]
            "$0" report "$folder" -p "$folder/m.prof" --format json)sh");
        QVERIFY2(run.status == 0, qPrintable(run.err));
        QCOMPARE(run.json()["weight"].toObject()["matched"], 10);
    }

    void standInsAreCalledWhatTheyAre() {
        box_.write("pointer", "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12\n");
        box_.must({"gzip", "-k", "p.prof"});
        for (const auto& [file, name] : {std::pair<QString, QString>("pointer", "a Git LFS pointer"),
                                         {"p.prof.gz", "compressed with gzip"}})
            for (const QStringList& arguments : {QStringList{"-p", file},
                                                 {file, "-p", "p.prof"},
                                                 {"m.bc", "-p", "p.prof", "--baseline", file},
                                                 {"m.bc", "-p", "p.prof", "--decisions", file},
                                                 {"m.bc", "-p", "p.prof", "--remap", file}}) {
                const Run run = box_.pgolens(QStringList("report") + arguments);
                VERIFY_CONTAINS(run.err, name);
                QCOMPARE(run.status, 2);
            }
        for (const char* content : {"", "[\n]\n"})
            VERIFY_CONTAINS(box_.pgolens({"calls", box_.write("empty/compile_commands.json", content)}).err,
                            "compile database is empty");
    }

    /// LLVM's hash tables reserve the two largest numbers.
    void nameTableMayStandLastAndHoldAnyHash() {
        box_.write("three.prof", "f:100:10\n 1: 50 g:10\n 2: h:50\n  1: 50\ng:40:10\n 1: 40 f:3\n");
        box_.must({"llvm-profdata-22", "merge", "--sample", "--extbinary", "--use-md5", "three.prof", "-o",
                   "three.bin"});
        QByteArray file = box_.read("three.bin");
        // After the magic, the version and their number, each section has its type, flags, offset and size.
        constexpr qsizetype nameTableEntry = 10 + 8 + 32;
        QCOMPARE(qFromLittleEndian<quint64>(file.data() + nameTableEntry), 2U);
        qToLittleEndian<quint64>(file.size(), file.data() + nameTableEntry + 16);
        file += '\3';
        for (const char lowest : {'\xFF', '\xFE', '\xFD'})
            file += lowest + QByteArray(7, '\xFF');
        box_.write("three.bin", file);
        VERIFY_CONTAINS(box_.must({"llvm-profdata-22", "show", "--sample", "three.bin"}).out,
                        "18446744073709551615");

        const Run report = box_.pgolens({"report", "m.bc", "-p", "three.bin", "--format", "json"});
        QVERIFY2(report.status == 0, qPrintable(report.err));
        QCOMPARE(report.json()["weight"].toObject()["total"], 140);
        for (const QStringList& command :
             {QStringList{"repair", "m.bc", "-p"}, {"merge", "three.bin"}, {"graph", "-p"}})
            QCOMPARE(box_.pgolens(command + QStringList{"three.bin", "-o", "out.dot"}).status, 0);
    }
};

QTEST_GUILESS_MAIN(FilesAndProcessesTest)
#include "FilesAndProcessesTest.moc"
