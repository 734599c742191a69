#include "tests/support/Plugin.h"

#include <QDir>
#include <QJsonArray>
#include <QStandardPaths>
#include <QTest>

using namespace pgolens;
using namespace pgolens::test;

namespace {

constexpr auto header = R"(#define FAST 1
template <typename T> T clamp(T x, T most) { if (x > most) return most; return x; }
)";

// Ways out of a scope with a destructor, exceptions, virtual calls, and a macro of the command.
constexpr auto cppProgram = R"(#include "clamp.h"
#include <utility>
volatile int sink;
struct Guard { ~Guard() { sink = sink + 1; } };
struct Shape { virtual int area(int x) { return x; } virtual ~Shape() {} };
Shape *volatile shape = new Shape;
__attribute__((noinline)) static void check(int x) { if (x == 77) throw x; }
__attribute__((noinline)) int scan(int n) {
    for (int i = 0; i < n; ++i) {
        Guard guard;
#if LEVEL > 1
        if (sink == -5) sink = 2;
#endif
        if (i % 3 == 0) continue;
        if (i == 90) break;
        try { check(i); } catch (int) { if (n == 80) return -1; }
        sink = clamp(shape->area(i), 50) + clamp(std::exchange(n, n + 0), 9);
    }
    return n;
}
int main() { for (int n = 0; n < 100; ++n) scan(n); }
)";

} // namespace

class PluginTest : public QObject {
    Q_OBJECT
    Sandbox box_;

    static QStringList commandFor(const QString& source, const QString& flags) {
        return QStringList{source.endsWith(".c") ? "clang-22" : "clang++-22", "-c", source, "-o", "unit.o"} +
               flags.split(' ');
    }

    QStringList diagnosesOf(const QString& code, const QString& baseline) const {
        QStringList messages;
        const Run run =
            box_.pgolens({"report", code, "-p", "shapes.prof", "--baseline", baseline, "--format", "json"});
        for (const QJsonValue& diagnosis : run.json()["diagnoses"].toArray())
            messages << diagnosis["message"].toString();
        return messages;
    }

    void runAndMerge(const QStringList& earlier, const QString& profile) const {
        box_.must({box_.path("app")}, {"LLVM_PROFILE_FILE=run.profraw"});
        box_.must(QStringList{"llvm-profdata-22", "merge", "run.profraw", "-o", profile} + earlier);
    }

private Q_SLOTS:
    void initTestCase() {
        SKIP_IF_SANITIZED();
        box_.write("a.c", branchyProgram());
        box_.write("b.c",
                   "static int local(int x) { return x; }\nint b(int x) { return local(x) ? 1 : x; }\n");
        box_.write("include/clamp.h", header);
        box_.write("shapes.cpp", cppProgram);
        box_.write("samples.prof", "main:1000:1\n 1: 1\n");
        box_.train({"a.c", "b.c"}, "first.prof");
        box_.train({"shapes.cpp"}, "shapes.prof", {"-Iinclude", "-DLEVEL=1"});
    }

    void factsAreThoseOfSnapshotAndTheObjectIsUnchanged_data() {
        QTest::addColumn<QString>("source");
        QTest::addColumn<QString>("flags");
        QTest::addColumn<Stage>("stage");
        const auto add = [](const char* source, const QString& flags, Stage stage) {
            QTest::addRow("%s %s", source, qPrintable(flags)) << source << flags << stage;
        };
        const QString cpp = "-Iinclude -DLEVEL=2 -DGONE -UGONE -DTWICE(x)=x+x -DON ";
        add("a.c", "-O2 -g -fprofile-generate", Stage::Instr);
        add("a.c", "-O2 -fprofile-generate", Stage::Instr);
        add("a.c", "-O3 -gdwarf-4 -fprofile-use=first.prof", Stage::Instr);
        add("a.c", "-Os -g -fprofile-generate -flto=thin -mllvm -pgo-instrument-entry", Stage::Instr);
        add("a.c", "-O2 -g -fprofile-generate -fsanitize=address -fno-integrated-cc1", Stage::Instr);
        add("a.c", "-O2 -g -fprofile-instr-generate -flto", Stage::FrontEnd);
        add("a.c", "-O2 -g -fprofile-sample-use=samples.prof", Stage::Lines);
        // Where functions share a section, clang itself writes their probes in a varying order.
        add("a.c",
            "-O2 -g -fprofile-sample-use=samples.prof -fpseudo-probe-for-profiling -ffunction-sections",
            Stage::Probes);
        add("shapes.cpp", cpp + "-O2 -g -fprofile-generate", Stage::Instr);
        add("shapes.cpp", cpp + "-O2 -fprofile-generate -flto=thin", Stage::Instr);
        add("shapes.cpp", cpp + "-O2 -gdwarf-4 -fprofile-generate -ffile-prefix-map=include=/gone",
            Stage::Instr);
        add("shapes.cpp", cpp + "-O2 -g -fprofile-instr-generate", Stage::FrontEnd);
    }

    void factsAreThoseOfSnapshotAndTheObjectIsUnchanged() {
        QFETCH(QString, source);
        QFETCH(QString, flags);
        QFETCH(Stage, stage);
        const QStringList command = commandFor(source, flags);
        const QString plainMessages = box_.must(command).err;
        const QByteArray plain = box_.read("unit.o");
        QCOMPARE(box_.must(command + QStringList(pluginFlag())).err, plainMessages);
        QVERIFY(box_.read("unit.o") == plain);

        writeDatabase(box_, "unit.json", {QStringList(command).mid(0, 2) + flags.split(' ') << source});
        const auto expected =
            loadCode(box_, {"unit.json"}, stage,
                     {.useCache = false, .addsLineTables = false, .role = BuildRole::ByCommand});
        QVERIFY(expected->functions().size() >= 4);
        QCOMPARE(comparableFacts(*loadCode(box_, {"unit.o.pgosnap"}, stage)), comparableFacts(*expected));
    }

    void theFactsFitWhatWasTrained_data() {
        QTest::addColumn<QString>("flags");
        // The first has no equal among replays, and the others run in several steps.
        for (const char* flags : {"-O2 --coverage", "-O0", "-O2 -save-temps", "-O2 -fno-integrated-as"})
            QTest::newRow(flags) << flags;
    }

    void theFactsFitWhatWasTrained() {
        QFETCH(QString, flags);
        flags += " -fprofile-generate";
        QFile::remove(box_.path("unit.o.pgosnap"));
        QCOMPARE(box_.must(commandFor("a.c", flags) << pluginFlag()).err, "");
        box_.must(QStringList{"clang-22", "unit.o", "-o", "app"} + flags.split(' '));
        runAndMerge({}, "trained.prof");
        QCOMPARE(matchedShare(box_, {"unit.o.pgosnap", "-p", "trained.prof"}), 1);
    }

    void eachSourceOfACommandHasItsSnapshot() {
        box_.write("flags", "-O2 -fprofile-generate -c");
        box_.must({"clang-22", "@flags", "a.c", "b.c", pluginFlag(), pluginFlag()});
        QCOMPARE(matchedShare(box_, {"a.o.pgosnap", "b.o.pgosnap", "-p", "first.prof"}), 1);
        QCOMPARE(loadCode(box_, {"b.o.pgosnap"})->units().at(0)->name.str(), "b.c");
    }

    void remarksAreStillTheCompilers() {
        const QStringList command = commandFor("a.c", "-O2 -fprofile-generate -mllvm -pass-remarks=inline");
        QCOMPARE(box_.must(command + QStringList(pluginFlag())).err, box_.must(command).err);
    }

    void asABaselineItNamesTheFlagsThatDifferAndNoOthers() {
        box_.must(commandFor("shapes.cpp", "-O2 -g -Iinclude -DLEVEL=1 -fprofile-generate") << pluginFlag());
        writeDatabase(
            box_, "today.json",
            {{"clang++-22", "-O2", "-g", "-Iinclude", "-DLEVEL=2", pluginFlag(), "-c", "shapes.cpp"}});
        const QString messages = diagnosesOf("today.json", "unit.o.pgosnap").join('\n');
        VERIFY_CONTAINS(messages, "the build differs: -DLEVEL went from 1 to 2. ");
        QVERIFY(!QFile::exists(box_.path("shapes.o.pgosnap")));
    }

    void theCsLayerOfACompilation() {
        const QString flags = "-O2 -g -fprofile-use=first.prof -fcs-profile-generate";
        box_.must(commandFor("a.c", flags));
        const QByteArray plain = box_.read("unit.o");
        QCOMPARE(box_.must(commandFor("a.c", flags) << pluginFlag()).err, "");
        QVERIFY(box_.read("unit.o") == plain);
        box_.must({"clang-22", "-fcs-profile-generate", "unit.o", "-o", "app"});
        runAndMerge({"first.prof"}, "both.prof");
        QCOMPARE(matchedShare(box_, {"unit.o.pgosnap", "-p", "both.prof", "--kind", "cs-instr"}), 1);

        box_.must(QStringList{buildPath("bin/pgolens"), "snapshot", "--kind", "instr", "-p", "both.prof",
                              "-o", "made.pgosnap", "--command", "--"} +
                  commandFor("a.c", flags));
        const QStringList expected = comparableFacts(*loadCode(box_, {"made.pgosnap"}, Stage::CsInstr));
        QCOMPARE(comparableFacts(*loadCode(box_, {"unit.o.pgosnap"}, Stage::CsInstr)), expected);

        box_.must(commandFor("a.c", "-O2 -g -fprofile-use=both.prof") << pluginFlag());
        QCOMPARE(matchedShare(box_, {"unit.o.pgosnap", "-p", "both.prof", "--kind", "cs-instr"}), 1);
        box_.must({"llvm-profdata-22", "merge", "both.prof", "first.prof", "-o", "other.prof"});
        VERIFY_CONTAINS(
            box_.pgolens({"report", "unit.o.pgosnap", "-p", "other.prof", "--kind", "cs-instr"}).err,
            "another first layer");
    }

    void theCsLayerOfALink_data() {
        QTest::addColumn<QString>("lto");
        QTest::newRow("thin") << "-flto=thin";
        QTest::newRow("full") << "-flto=full";
    }

    void theCsLayerOfALink() {
        QFETCH(QString, lto);
        const QStringList clang = {
            "clang-22", "-O2", "-g", lto, "-fprofile-use=first.prof", "-fcs-profile-generate"};
        box_.must(clang + QStringList{"-c", "a.c", "b.c", pluginFlag()});
        const QStringList link = clang + QStringList{"-fuse-ld=lld", "a.o", "b.o", "-o", "app"};
        const QStringList withPlugin = link + QStringList("-Wl,--load-pass-plugin=" + pluginPath());
        box_.must(link + QStringList("-Wl,--save-temps"));
        const QByteArray plain = box_.read("app");
        box_.write("app.link-snapshots/earlier.pgosnap", "");
        QCOMPARE(box_.must(withPlugin).err, "");
        QVERIFY(box_.read("app") == plain);
        runAndMerge({"first.prof"}, "both.prof");

        QCOMPARE(box_.pgolens({"snapshot", "a.o.pgosnap", "b.o.pgosnap", "app.link-snapshots", "-p",
                               "both.prof", "-o", "all.pgosnap"})
                     .err,
                 "");
        for (const char* kind : {"instr", "cs-instr"})
            QCOMPARE(matchedShare(box_, {"all.pgosnap", "-p", "both.prof", "--kind", kind}), 1);
        VERIFY_CONTAINS(
            box_.pgolens({"report", "a.o.pgosnap", "b.o.pgosnap", "-p", "both.prof", "--kind", "cs-instr"})
                .err,
            "the link loads it");
        if (lto != "-flto=thin") {
            VERIFY_CONTAINS(box_.must(withPlugin + QStringList("-O1")).err, "the link has no CS stage");
            return;
        }

        box_.must({buildPath("bin/pgolens"), "snapshot", "a.o.3.import.bc", "b.o.3.import.bc", "-p",
                   "both.prof", "-o", "temporaries.pgosnap"});
        QCOMPARE(comparableFacts(*loadCode(box_, {"app.link-snapshots"}, Stage::CsInstr)),
                 comparableFacts(*loadCode(box_, {"temporaries.pgosnap"}, Stage::CsInstr)));

        VERIFY_CONTAINS(box_.must(withPlugin + QStringList("-Wl,--thinlto-cache-dir=cache")).err,
                        "ThinLTO cache would be missing");
        QVERIFY(QDir(box_.path("app.link-snapshots")).isEmpty());
    }

    void withoutASnapshotItSaysWhyAndTheCompilationGoesOn() {
        box_.write("unit.o.pgosnap", "of an earlier object");
        VERIFY_CONTAINS(box_.must(commandFor("b.c", "-O2 -Werror") << pluginFlag()).err,
                        "no snapshot is saved: b.c: its command runs no pass that makes or loads a profile");
        QVERIFY(!QFile::exists(box_.path("unit.o.pgosnap")));

        box_.write("unit.o.pgosnap", "of an earlier object");
        const QStringList training = commandFor("b.c", "-O2 -w -fprofile-generate") << pluginFlag();
        VERIFY_CONTAINS(box_.must(training, {"TMPDIR=" + box_.path("gone")}).err, "temporary folder");
        QVERIFY(!QFile::exists(box_.path("unit.o.pgosnap")));

        box_.write("blocked.o.pgosnap/file", "");
        const QStringList clang = {"clang-22", "-O2", "-fprofile-generate", pluginFlag(), "a.c", "-o"};
        VERIFY_CONTAINS(box_.must(clang + QStringList{"blocked.o", "-c"}).err,
                        "blocked.o.pgosnap: cannot replace");
        QVERIFY(QFile::exists(box_.path("blocked.o")));
        VERIFY_CONTAINS(box_.must(clang + QStringList("app")).err, "compile with -c");
        VERIFY_CONTAINS(box_.must(clang + QStringList{"-", "-S"}).err, "keeps no object file");
    }

    void aProfilesCounterOptionsAreNotGuessed() {
        const QString option = " -mllvm -pgo-instrument-entry";
        const auto train = [&](const QString& flags, const QStringList& earlier, const QString& profile) {
            box_.must(QStringList{"clang-22", "a.c", "-o", "app"} + (flags + option).split(' '));
            runAndMerge(earlier, profile);
        };
        train("-O2 -fprofile-generate", {}, "entry.prof");
        train("-O2 -fprofile-use=entry.prof -fcs-profile-generate", {"entry.prof"}, "entries.prof");
        const QString use = "-O2 -fprofile-use=entries.prof";
        VERIFY_CONTAINS(box_.must(commandFor("a.c", use) << pluginFlag()).err, "give that option here too");
        QCOMPARE(box_.must(commandFor("a.c", use + option) << pluginFlag()).err, "");
        QCOMPARE(matchedShare(box_, {"unit.o.pgosnap", "-p", "entries.prof", "--kind", "cs-instr"}), 1);
    }

    void aCrashNamesThePlugin() {
        // The plugin runs the compiler's driver by the name that the host was started with.
        const QString driver = box_.write("clang-that-aborts", "#!/bin/sh\nkill -ABRT $PPID\n");
        QVERIFY(QFile::setPermissions(driver, QFile::ReadOwner | QFile::ExeOwner));
        const Run run =
            box_.run(QStringList{"bash", "-c", R"(exec -a "$0" "$@")", driver} +
                         (commandFor("b.c", "-fprofile-generate -fno-crash-diagnostics") << pluginFlag()),
                     {"LLVM_DISABLE_SYMBOLIZATION=1", "TMPDIR=" + box_.path()});
        QVERIFY(run.status != 0);
        VERIFY_CONTAINS(run.err, "The pgolens plugin is saving a snapshot");
    }

    void anotherCompilerIsToldSo_data() {
        QTest::addColumn<QString>("clang");
        QTest::addColumn<QString>("message");
        QTest::newRow("14") << "clang-14" << "has an LLVM that is older";
        QTest::newRow("19") << "clang-19" << "has LLVM 19.1";
    }

    void anotherCompilerIsToldSo() {
        QFETCH(QString, clang);
        QFETCH(QString, message);
        if (QStandardPaths::findExecutable(clang).isEmpty())
            QSKIP("that compiler is not installed");
        box_.write("other/keep", "");
        const Run run =
            box_.run({clang, "-O2", "-fprofile-generate", pluginFlag(), "-c", "b.c", "-o", "other/b.o"});
        QCOMPARE(run.status, 1);
        VERIFY_CONTAINS(run.err, "it needs clang or lld 22");
        VERIFY_CONTAINS(run.err, message);
        QCOMPARE(QDir(box_.path("other")).entryList(QDir::Files), QStringList("keep"));
    }
};

QTEST_GUILESS_MAIN(PluginTest)
#include "PluginTest.moc"
