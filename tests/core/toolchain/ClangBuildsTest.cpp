#include "core/program/storage/Pack.h"
#include "tests/support/Code.h"
#include "tests/support/Findings.h"

#include <QTest>

using namespace pgolens;
using namespace pgolens::test;

namespace {

constexpr auto pickingProgram = R"(int puts(const char*);
static int pick(int i) { return i % 3 ? i : puts("x"); }
int main(int c, char** v) { int s = 0; for (int i = 0; i < 999 * c; i++) s += pick(i); return s == 1; }
)";

QStringList textsOf(const std::vector<Name>& names) {
    QStringList texts;
    for (const Name name : names)
        texts << QString::fromStdString(name.str());
    return texts;
}

} // namespace

class ClangBuildsTest : public QObject {
    Q_OBJECT
    std::optional<Sandbox> box_;

    void describe(const QString& command) const { writeDatabase(*box_, "db.json", {command.split(' ')}); }

    Unit unitOf(const QString& command, const CodeOptions& options = {}) const {
        describe(command);
        const std::shared_ptr<const Program> program = loadCode(*box_, {"db.json"}, Stage::Instr, options);
        if (!program->failedUnits().empty())
            qFatal("%s", program->failedUnits().front().error.c_str());
        return *program->units().at(0);
    }

    double matched() const { return matchedShare(*box_, {"db.json", "-p", "a.profdata"}); }

private Q_SLOTS:
    void init() {
        box_.emplace();
        box_->write("a.c", pickingProgram);
    }

    void theLevelIsTheDrivers_data() {
        QTest::addColumn<QString>("command");
        QTest::addColumn<QString>("level");
        QTest::newRow("none") << "clang-22 -c a.c" << "0";
        QTest::newRow("long") << "clang-22 --optimize=3 -x none -c a.c" << "3";
        QTest::newRow("clang-cl") << "clang-cl-22 /nologo /O1 /showIncludes /FAs /Foa.obj /c -- a.c" << "s";
        QTest::newRow("cl mode") << "clang-22 --driver-mode=cl /Od /TC /c a.c" << "0";
        QTest::newRow("link too") << "clang-22 -O1 -lm -o app a.c" << "1";
        QTest::newRow("no profile yet") << "clang-22 -O2 -fprofile-use=later.profdata -c a.c" << "2";
        QTest::newRow("damaged profile") << "clang-22 -O2 -fprofile-instr-use=a.c -c a.c" << "2";
        QTest::newRow("no samples yet") << "clang-22 -O2 -fprofile-sample-use=later.prof -c a.c" << "2";
        QTest::newRow("coverage")
            << "clang-22 -O2 --coverage -fprofile-instr-generate -fcoverage-mapping -c a.c"
            << "2";
    }

    void theLevelIsTheDrivers() {
        QFETCH(QString, command);
        QFETCH(QString, level);
        const Unit unit = unitOf(command);
        QCOMPARE(QString::fromStdString(unit.source.optLevel), level);
        QVERIFY(!unit.functions[0].scopes.empty());
        for (const Stage stage : {Stage::Lines, Stage::Probes})
            QCOMPARE(loadCode(*box_, {"db.json"}, stage)->named(Name("main")).size(), 1);
        QCOMPARE(QDir(box_->path()).entryList(QDir::Files), QStringList({"a.c", "db.json"}));
    }

    void noSpellingOfAnOutputIsWritten() {
        box_->write("more.cfg", "-MJ kept -ftime-trace=kept");
        for (const QString flags :
             {"-Wp,-dependency-file,kept,-MT,a.o",
              "-Xclang=-dependency-file -Xclang=kept -Xclang=-MT -Xclang=a",
              "-Xclang -serialize-diagnostic-file -Xclang kept", "--serialize-diagnostics kept", "-okept",
              "--config=./more.cfg", "-MD -MFkept",
              "-foptimization-record-file=kept -Xclang -stats-file=kept"}) {
            box_->write("kept", "mine");
            unitOf("clang-22 -O2 " + flags + " -c a.c");
            QCOMPARE(flags + box_->read("kept"), flags + "mine");
        }
    }

    void aFlagThatOnlyLooksLikeDebuggingLeavesLineTablesOn() {
        QCOMPARE(unitOf("clang-22 -O2 -gz -c a.c").functions[0].scopes.at(0).line, 3);
    }

    void aStalePrecompiledHeaderIsPassedOver() {
        box_->write("h.h", "int one(void);\n");
        box_->must({"clang-22", "-O2", "-x", "c-header", "h.h", "-o", "h.h.gch"});
        box_->write("h.h", "int two(void) { return 2; }\n");
        QCOMPARE(unitOf("clang-22 -O2 -include h.h -c a.c").functions[0].name, Name("two"));
    }

    void ninjasWholeDatabaseIsRead() {
        box_->write("sub/b.c", "_Static_assert(sizeof SEP == 2, \"\"); int b(void) { return 0; }");
        box_->write("build.ninja", R"(rule cc
  command = clang-22 -O2 -flto=thin -c $in -o $out
rule there
  command = cd sub && clang-22 '-DSEP="\\"' -c b.c -o b.o
rule generate
  command = touch ran $out
rule link
  command = : && clang-22 -flto=thin -Wl,-mllvm,-supports-hot-cold-new $in /opt/x/libtcmalloc.so.4 -o $out && :
build a.o: cc a.c
build sub/b.o: there sub/b.c
build table.h: generate a.c
build app: link a.o sub/b.o
build all: phony app
)");
        box_->write("db.json", box_->must({"ninja", "-t", "compdb"}).out.toUtf8());
        const std::shared_ptr<const Program> program = loadCode(*box_, {"db.json"});
        QCOMPARE(program->failedUnits().size(), 0);
        QCOMPARE(program->units().size(), 2);
        QCOMPARE(textsOf(program->units()[0]->build.linkFlags.value_or(std::vector<Name>())),
                 QStringList({"-flto=thin", "-supports-hot-cold-new", "-ltcmalloc"}));
        QVERIFY(!QFile::exists(box_->path("ran")));
    }

    void aBaselineIsReadAsTrainingDid() {
        box_->write("lib.h", "int puts(const char*);\n"
                             "static inline int pick(int i) { return i % 3 ? i : puts(\"x\"); }\n");
        box_->write("a.c", "#include \"lib.h\"\nint main(int c, char** v) { return pick(c) == 7; }\n");
        box_->write("list.txt", "!src:*lib.h\n");
        box_->train({"a.c"}, "a.profdata", {"-fprofile-list=list.txt"});
        describe("clang-22 -O2 -fprofile-generate -fprofile-list=list.txt -c a.c");
        QCOMPARE(box_->pgolens({"snapshot", "db.json", "-p", "a.profdata", "-o", "old.pgosnap"}).err, "");
        // The list keeps training from inlining `pick`, and the optimised build inlines it.
        VERIFY_CONTAINS(box_->must({"clang-22", "-O2", "-fprofile-use=a.profdata", "-c", "a.c"}).err,
                        "(hash mismatch) main");
        QCOMPARE(matched(), 0);
    }

    void aPluginsPassesRun() {
        box_->write("plugin.cpp", R"(#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>
using namespace llvm;
struct KeepPick : PassInfoMixin<KeepPick> {
    PreservedAnalyses run(Module& unit, ModuleAnalysisManager&) {
        unit.getFunction("pick")->addFnAttr(Attribute::NoInline);
        return PreservedAnalyses::none();
    }
};
extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
    return {LLVM_PLUGIN_API_VERSION, "keep", "1", [](PassBuilder& builder) {
        builder.registerPipelineStartEPCallback([](ModulePassManager& passes, auto) { passes.addPass(KeepPick()); });
    }};
})");
        const QString includes = box_->must({"llvm-config-22", "--includedir"}).out.trimmed();
        box_->must({"clang++-22", "-shared", "-fPIC", "-I" + includes, "plugin.cpp", "-o", "plugin.so"});
        box_->train({"a.c"}, "a.profdata", {"-fpass-plugin=./plugin.so"});
        describe("clang-22 -O2 -fpass-plugin=./plugin.so -c a.c");
        QCOMPARE(matched(), 1);
        QCOMPARE(box_->pgolens({"annotate", "db.json", "-p", "a.profdata", "-o", "out.ll"}).status, 0);
        QCOMPARE(QString(box_->read("out.ll")).count(QRegularExpression("define .* !prof")), 2);
    }

    void theCommandsRemappingFileApplies() {
        box_->write("a.cpp", "namespace NS { [[gnu::noinline]] int f(int n) { return n % 3 ? n : 0; } }\n"
                             "int main(int c, char**) { return NS::f(c) == 7; }\n");
        box_->train({"a.cpp"}, "a.profdata", {"-DNS=before"});
        box_->write("names.map", "name 6before 5after\n");
        describe(
            "clang++-22 -O2 -DNS=after -fprofile-use=a.profdata -fprofile-remapping-file=names.map -c a.cpp");
        QCOMPARE(matched(), 1);
        QCOMPARE(box_->pgolens({"annotate", "db.json", "-p", "a.profdata", "-o", "out.ll"}).status, 0);
        QCOMPARE(QString(box_->read("out.ll")).count(QRegularExpression("define .* !prof")), 2);
        box_->write("names.map", "name 6before 5other\n");
        QVERIFY(matched() < 1);
    }

    void theCacheFollowsConfigurationFilesAndModules() {
        box_->write("outer.cfg", "@inner.cfg");
        for (const std::string level : {"1", "3"}) {
            box_->write("inner.cfg", QByteArray("-O") + level.c_str());
            QCOMPARE(unitOf("clang-22 --config=./outer.cfg -c a.c").source.optLevel, level);
        }
        box_->write("a.cpp", "import m;\nint f() { return g(); }\n");
        for (const QByteArray callee : {"one", "two"}) {
            box_->write("m.cppm", "export module m;\nextern \"C\" int one(), two();\n"
                                  "export inline int g() { return " +
                                      callee + "(); }\n");
            box_->must({"clang++-22", "-std=c++20", "-O2", "--precompile", "m.cppm"});
            const Unit unit = unitOf("clang++-22 -std=c++20 -O2 -fprebuilt-module-path=. -c a.cpp");
            QVERIFY(textsOf(unit.declarations).contains(callee));
        }
        QVERIFY(unitOf("clang++-22 -std=c++20 -O2 -fmodule-output=m.pcm -c m.cppm").build.isKnown);
    }

    void theFactsKeepWhatShapesCodeAndNoSecret() {
        box_->write("private/config.h",
                    "#ifndef CONFIG_H\n#define CONFIG_H\n#define USE_CACHE\n#define LEVEL 3\n"
                    "#define GONE\n#undef GONE\n#define SIZE 4096\n#endif\n");
        box_->write("a.cpp", "#include <stdio.h>\n#include <config.h>\n#if defined(USE_CACHE) && \\\n"
                             "    LEVEL > 2 || defined(GONE)\nint f() { return SIZE; }\n#endif\n");
        const Unit unit =
            unitOf("clang++-22 -Os -fno-exceptions -fno-rtti -Iprivate -DNDEBUG -DKEY=\"hunter2\" "
                   "-frandom-seed=hunter2 -ffile-prefix-map=/private=x -fprofile-generate=/private "
                   "-Wall -c a.cpp");
        const BuildFacts build = must(openUnit(packUnit(unit), {})).build;
        QVERIFY(build == unit.build && build.isKnown);
        QVERIFY(build.hasFlag("-Os") && build.hasFlag("-fno-exceptions") && build.hasFlag("-fno-rtti"));
        QVERIFY(build.isInstrumented() && !build.usesProfile() && !build.linkFlags);

        QStringList macros;
        for (const Macro& macro : build.macros) {
            macros << QString::fromStdString(macro.name.str() + '=' + macro.value.str() + ' ' +
                                             macro.header.str());
            for (const Macro::Test& test : macro.tests)
                macros.last() += QString(" %1:%2").arg(test.file.str().c_str()).arg(test.line);
        }
        VERIFY_CONTAINS(macros.join(", "), QRegularExpression("^KEY=#[0-9a-f]{3} , LEVEL=3 config.h a.cpp:4, "
                                                              "NDEBUG=1 , USE_CACHE= config.h a.cpp:3$"));
        QVERIFY(!textsOf(build.flags).join(' ').contains(QRegularExpression("hunter2|private|/")));

        // Only the profile flags tell the two builds of the same code apart.
        const BuildFacts trained = unitOf("clang++-22 -O2 -Iprivate -fprofile-generate -c a.cpp").build;
        const BuildFacts used = unitOf("clang++-22 -O2 -Iprivate -g -fprofile-use=none -c a.cpp").build;
        QCOMPARE(textsOf(used.flags), textsOf(trained.flags));
        QVERIFY(used.macros == trained.macros && used.usesProfile() && !used.isInstrumented());
    }

    void noMemProfProfileIsLoadedWithoutOptimisation() {
        box_->write("a.cpp", "char* make() {\n  return new char[64];\n}\n");
        box_->write("heap.yaml", R"(---
HeapProfileRecords:
  - GUID: _Z4makev
    AllocSites:
      - Callstack:
          - { Function: _Z4makev, LineOffset: 1, Column: 10, IsInlineFrame: false }
        MemInfoBlock: { AllocCount: 1, TotalSize: 64, TotalLifetime: 1000000, TotalLifetimeAccessDensity: 1 }
    CallSites: []
...
)");
        box_->must({"llvm-profdata-22", "merge", "heap.yaml", "-o", "a.profdata"});
        for (const QString level : {"-O2", "-O0"}) {
            const QString command = "clang++-22 -g " + level + " -fmemory-profile-use=a.profdata a.cpp";
            describe(command);
            const QString ir = box_->must((command + " -S -emit-llvm -o -").split(' ')).out;
            QCOMPARE(ir.count(R"("memprof"="cold")"), level == "-O2" ? 1 : 0);
            QCOMPARE(matched(), level == "-O2" ? 1 : 0);
        }
    }

    void aFlowSensitiveProfileNeedsItsOption() {
        box_->write("a.c",
                    "int tick(int);\nint outer(int n) {\n  int s = 0;\n"
                    "  for (int i = 0; i < n; i++) s += i & 1 ? tick(i) : tick(s) * 3;\n  return s;\n}\n");
        box_->write("fs.txt", "outer:4000:10\n 2.1: 1000\n 2.2: 1000\n 2.3: 1000\n 2.5: 1000\n");
        box_->must(
            {"llvm-profdata-22", "merge", "--sample", "--extbinary", "--profile-isfs", "fs.txt", "-o", "fs"});
        for (const QString option : {"", "-mllvm -enable-fs-discriminator "}) {
            const QString command =
                "clang-22 -O2 -gmlt -fdebug-info-for-profiling -fprofile-sample-use=fs " + option;
            const QString remarks =
                box_->must((command + "-Rpass-analysis=sample-profile -c a.c").split(' ')).err;
            QSet<QString> applied;
            for (const auto& found : QRegularExpression(R"(Applied 1000 .*\))").globalMatch(remarks))
                applied << found.captured();
            describe(command + "-c a.c");
            const Findings findings(*box_, {"db.json", "-p", "fs"});
            QCOMPARE(findings.weightIn("matched"), 1000 * applied.size());
            COMPARE_IDS(findings, option.isEmpty() ? "fs-discriminator" : "");
        }
    }

    void anAliasOfAStaticFunctionIsSavedAtEveryStage() {
        box_->write("a.c", "static int impl(int x) { return x + 1; }\n"
                           "int pub(int) __attribute__((alias(\"impl\")));\n");
        describe("clang-22 -O2 -c a.c");
        QCOMPARE(box_->pgolens({"snapshot", "db.json", "-o", "a.pgosnap"}).err, "");
    }
};

QTEST_GUILESS_MAIN(ClangBuildsTest)
#include "ClangBuildsTest.moc"
