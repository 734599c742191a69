#include "core/program/PluginFacts.h"
#include "tests/support/GitProject.h"
#include "tests/support/Plugin.h"

#include <QStandardPaths>
#include <QTest>

using namespace pgolens;
using namespace pgolens::test;

namespace {

QStringList launcher(const QStringList& options = {"--kind", "instr"}) {
    return QStringList{buildPath("bin/pgolens"), "snapshot", "--launch", "--plugin", "--no-cache"} + options
           << "--";
}

Unit unitIn(const Sandbox& box, const QString& snapshot, Stage stage = Stage::Instr) {
    return *loadCode(box, {snapshot}, stage)->units().at(0);
}

/// Where the plugin is all that ran, the macros of files are not known.
bool isByPlugin(const Unit& unit) {
    return !knowsMacrosOfFiles(unit.build);
}

QStringList cacheOf(const Sandbox& box) {
    return {"CCACHE_DIR=" + box.path("cache"), "CCACHE_STATSLOG=" + box.path("statistics")};
}

qsizetype hitsOf(const Sandbox& box) {
    return box.read("statistics").count("_cache_hit");
}

void configure(const Sandbox& box, const QString& generator, const QStringList& options) {
    box.must(QStringList{"cmake", "-S", ".", "-B", "out", "-G", generator, "-DCMAKE_C_COMPILER=clang-22",
                         "-Dpgolens_DIR=" + sourcePath("packaging/cmake"),
                         "-DPGOLENS_EXECUTABLE=" + buildPath("bin/pgolens")} +
             options);
}

void writeProject(const Sandbox& box, const QByteArray& kind) {
    box.write("CMakeLists.txt",
              "cmake_minimum_required(VERSION 3.21)\nproject(demo C)\n"
              "find_package(pgolens REQUIRED)\nadd_library(lib b.c)\nadd_executable(app a.c)\n"
              "target_link_libraries(app lib)\n"
              "pgolens_add_snapshot(baseline TARGETS app lib ALL " +
                  kind + ")\n");
    box.write("a.c", branchyProgram());
    box.write("b.c", "int b(void) { return 2; }\n");
}

} // namespace

class PluginInBuildsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { SKIP_IF_SANITIZED(); }

    void theLauncherLosesNothingButTheMacrosOfFiles_data() {
        QTest::addColumn<QString>("flags");
        QTest::addColumn<bool>("usesPlugin");
        QTest::newRow("no debug information") << "clang-22 -fprofile-generate" << true;
        QTest::newRow("LTO") << "clang-22 -fprofile-generate -flto=thin -g" << true;
        QTest::newRow("LTO without positions") << "clang-22 -fprofile-generate -flto=thin" << false;
        QTest::newRow("no profile") << "clang-22" << false;
        QTest::newRow("another launcher") << "env clang-22 -fprofile-generate" << false;
        if (!QStandardPaths::findExecutable("clang-19").isEmpty())
            QTest::newRow("another release") << "clang-19 -fprofile-generate" << false;
    }

    void theLauncherLosesNothingButTheMacrosOfFiles() {
        QFETCH(QString, flags);
        QFETCH(bool, usesPlugin);
        const Sandbox box;
        box.write("a.c", branchyProgram());
        const QStringList command = flags.split(' ') << "-O2" << "-c" << "a.c";
        box.must(QStringList{buildPath("bin/pgolens"), "snapshot", "--launch", "--kind", "instr", "--"} +
                 command);
        const QByteArray object = box.read("a.o");
        const QStringList expected = comparableFacts(*loadCode(box, {"a.o.pgosnap"}));
        QFile::remove(box.path("a.o.pgosnap"));

        QCOMPARE(box.must(launcher() + command).err, "");
        QVERIFY(box.read("a.o") == object);
        QCOMPARE(comparableFacts(*loadCode(box, {"a.o.pgosnap"})), expected);
        const Unit unit = unitIn(box, "a.o.pgosnap");
        QCOMPARE(isByPlugin(unit), usesPlugin);
        QVERIFY(unit.functions[0].locations.at(0).statementHash != 0);
    }

    void withoutAKindItSavesWhatItDidWithoutThePlugin() {
        const GitProject project;
        const QStringList command = {"clang-22", "-O2", "-fprofile-generate", "-Ishop/include",
                                     "-DON",     "-c",  "shop/src/scale.c"};
        project.must(QStringList{buildPath("bin/pgolens"), "snapshot", "--launch", "--"} + command);
        const QByteArray expected = project.read("scale.o.pgosnap");
        QFile::remove(project.path("scale.o.pgosnap"));
        project.must(launcher({}) + command);
        QVERIFY(project.read("scale.o.pgosnap") == expected);
    }

    void theCommitIsKeptWhileEveryFileIsCommitted() {
        const GitProject project;
        const QStringList command =
            launcher() + QStringList{"clang-22",       "-O2", "-fprofile-generate", "-MD",
                                     "-Ishop/include", "-c",  "shop/src/scale.c"};
        project.editMix();
        project.must(command);
        QVERIFY(isByPlugin(unitIn(project, "scale.o.pgosnap")));
        QCOMPARE(unitIn(project, "scale.o.pgosnap").commit.c_str(),
                 project.git({"rev-parse", "HEAD"}).trimmed());
        project.editScale();
        project.must(command);
        QCOMPARE(unitIn(project, "scale.o.pgosnap").commit, "");
    }

    void aCacheHitLeavesTheRightSnapshot() {
        const Sandbox box;
        const QStringList compile = {"ccache", "clang-22", "-O2", "-fprofile-generate",
                                     "-c",     "a.c",      "-o",  "a.o"};
        const auto build = [&](const QByteArray& name) {
            box.write("a.c", "int " + name + "(int x) { return x ? 3 : 4; }\n");
            box.must(launcher() + compile, cacheOf(box));
            return comparableFacts(*loadCode(box, {"a.o.pgosnap"}));
        };
        const QStringList first = build("first");
        QVERIFY(isByPlugin(unitIn(box, "a.o.pgosnap")));
        QVERIFY(build("second") != first);
        QCOMPARE(hitsOf(box), 0);
        QCOMPARE(build("first"), first);
        QFile::remove(box.path("a.o.pgosnap"));
        QCOMPARE(build("first"), first);
        QCOMPARE(hitsOf(box), 2);

        // Without the launcher nothing would see a hit, so none may come about.
        for (int round = 0; round < 2; ++round) {
            const Run run = box.run(compile + QStringList(pluginFlag()), cacheOf(box));
            QCOMPARE(run.status, 1);
            VERIFY_CONTAINS(run.err, "ccache would keep or send back the object without its snapshot");
        }
        QFile::remove(box.path("a.o.pgosnap"));
        box.must(compile + QStringList(pluginFlag()), cacheOf(box) << "CCACHE_DISABLE=1");
        QVERIFY(QFile::exists(box.path("a.o.pgosnap")));
    }

    void cmakeUsesItUnlessToldNotTo() {
        const Sandbox box;
        writeProject(box, "KIND instr");
        for (const bool isOn : {true, false}) {
            configure(box, "Ninja",
                      QStringList("-DCMAKE_C_FLAGS=-O2 -fprofile-generate") +
                          (isOn ? QStringList() : QStringList("-DPGOLENS_USE_PLUGIN=OFF")));
            box.must({"cmake", "--build", "out"});
            QCOMPARE(isByPlugin(unitIn(box, "out/baseline.pgosnap")), isOn);
        }
    }

    void cmakeSavesBothLayersUnderCaches_data() {
        QTest::addColumn<QString>("generator");
        QTest::addColumn<QString>("lto");
        QTest::addColumn<QString>("linkFlags");
        QTest::newRow("compilation") << "Unix Makefiles" << "" << "";
        QTest::newRow("link") << "Ninja" << "-flto=thin" << "-fuse-ld=lld -Wl,--thinlto-cache-dir=modules";
    }

    void cmakeSavesBothLayersUnderCaches() {
        QFETCH(QString, generator);
        QFETCH(QString, lto);
        QFETCH(QString, linkFlags);
        const Sandbox box;
        writeProject(box, "KIND cs-instr");
        box.train({box.path("a.c"), box.path("b.c")}, "first.prof");
        configure(box, generator,
                  {"-DCMAKE_C_COMPILER_LAUNCHER=ccache", "-DCMAKE_EXE_LINKER_FLAGS=" + linkFlags,
                   "-DCMAKE_C_FLAGS=-O2 -fcs-profile-generate -fprofile-use=" + box.path("first.prof") + ' ' +
                       lto});
        for (int round = 0; round < 2; ++round) {
            box.must({"cmake", "--build", "out", "--clean-first"}, cacheOf(box));
            QCOMPARE(hitsOf(box), 2 * round);
            box.must({box.path("out/app")}, {"LLVM_PROFILE_FILE=run.profraw"});
            box.must({"llvm-profdata-22", "merge", "run.profraw", "first.prof", "-o", "both.prof"});
            for (const char* kind : {"instr", "cs-instr"})
                QCOMPARE(matchedShare(box, {"out/baseline.pgosnap", "-p", "both.prof", "--kind", kind}), 1);
        }
    }
};

QTEST_GUILESS_MAIN(PluginInBuildsTest)
#include "PluginInBuildsTest.moc"
