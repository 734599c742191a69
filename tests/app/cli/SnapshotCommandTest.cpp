#include "core/program/Snapshot.h"
#include "tests/support/Code.h"
#include "tests/support/Paths.h"

#include <QTest>

using namespace pgolens;
using namespace pgolens::test;

class SnapshotCommandTest : public QObject {
    Q_OBJECT
    Sandbox box_;

    Run snapshot(const QStringList& arguments) const {
        return box_.pgolens(QStringList("snapshot") + arguments);
    }

    QByteArray snapshotOf(const QStringList& arguments) const {
        QFile::remove(box_.path("made"));
        const Run run = snapshot(QStringList{"-o", "made"} + arguments);
        if (run.status != 0)
            qFatal("%s", qPrintable(run.err));
        return box_.read("made");
    }

private Q_SLOTS:
    void initTestCase() {
        box_.write("a.c", branchyProgram());
        box_.write("b.c",
                   "static int local(int x) { return x; }\nint b(int x) { return local(x) ? 1 : x; }\n");
        box_.write("c.c", "int c(void) { return 3; }\n");
        for (const QString unit : {"a", "b", "c"}) {
            box_.compile(unit + ".c", "ir/" + unit + ".bc");
            box_.write(unit + ".pgosnap", snapshotOf({"ir/" + unit + ".bc"}));
        }
        box_.compile("a.c", "edited.bc", {"-DEDITED"});
        box_.train({"a.c", "b.c", "c.c"}, "instr.profdata");
        box_.train({"a.c"}, "edited.profdata", {"-DEDITED"});
    }

    void anyOrderOfJoiningGivesTheSameBytes() {
        const QByteArray whole = snapshotOf({"ir", "--no-cache"});
        QStringList parts = {"a.pgosnap", "b.pgosnap", "c.pgosnap"};
        do
            QCOMPARE(snapshotOf(parts), whole);
        while (std::ranges::next_permutation(parts).found);

        box_.write("ca.pgosnap", snapshotOf({"c.pgosnap", "ir/a.bc"}));
        QCOMPARE(snapshotOf({"ca.pgosnap", "b.pgosnap", "a.pgosnap"}), whole);
        box_.write("list", "\xEF\xBB\xBF"
                           "b.pgosnap\r\n\r\nca.pgosnap");
        QCOMPARE(snapshotOf({"--list", "list"}), whole);
    }

    void aSnapshotStandsForItsCode() {
        for (const Stage stage : usualStages) {
            const std::shared_ptr<const Program> code = loadCode(box_, {"ir/a.bc"}, stage);
            const std::shared_ptr<const Program> saved = loadCode(box_, {"a.pgosnap"}, stage);
            QVERIFY(code->functions().size() >= 6);
            QVERIFY(packUnit(*saved->units().at(0)) == packUnit(*code->units().at(0)));
        }
        QCOMPARE(matchedShare(box_, {"a.pgosnap", "-p", "instr.profdata"}), 1);
    }

    void aKindLeavesOutTheOtherStages() {
        box_.write("lines.pgosnap", snapshotOf({"ir", "--kind", "sample"}));
        for (const QStringList& command : {QStringList{"report", "lines.pgosnap", "-p", "instr.profdata"},
                                           {"snapshot", "lines.pgosnap", "a.pgosnap", "-o", "none"}}) {
            const Run run = box_.pgolens(command);
            QCOMPARE(run.status, 2);
            VERIFY_CONTAINS(run.err, "lines.pgosnap: this snapshot has no facts for instrumentation");
        }
    }

    void anUnknownStageIsNoDamage() {
        std::string bytes;
        llvm::raw_string_ostream out(bytes);
        writeSnapshot({{{Stage::Instr, {}}, {static_cast<Stage>(allStages.size()), {}}}}, out, Job());
        box_.write("newer.pgosnap", QByteArray::fromStdString(bytes));
        const Run run = box_.pgolens({"report", "newer.pgosnap", "-p", "instr.profdata"});
        QCOMPARE(run.status, 2);
        VERIFY_CONTAINS(run.err, "a stage that this pgolens does not know");
        QVERIFY(!run.err.contains("damaged"));
    }

    void aDigestTiesItToItsProfile() {
        box_.write("tied.pgosnap", snapshotOf({"ir", "-p", "instr.profdata"}));
        QCOMPARE(box_.pgolens({"report", "edited.bc", "-p", "instr.profdata", "--baseline", "tied.pgosnap"})
                     .status,
                 0);
        const Run other =
            box_.pgolens({"report", "edited.bc", "-p", "edited.profdata", "--baseline", "tied.pgosnap"});
        QCOMPARE(other.status, 2);
        VERIFY_CONTAINS(other.err, "saved for another profile");

        const Run misfit = snapshot({"ir", "-p", "edited.profdata", "-o", "none"});
        QCOMPARE(misfit.status, 2);
        VERIFY_CONTAINS(misfit.err, "classify");
        QVERIFY(!QFile::exists(box_.path("none")));
    }

    void aCommandIsOneStep() {
        const QStringList command = {"clang-22", "-O2", "-fprofile-generate", "-c", "-o", "b.o", "b.c"};
        writeDatabase(box_, "b.json", {command});
        const QByteArray expected = snapshotOf({"b.json"});
        QCOMPARE(snapshotOf(QStringList{"--command", "--"} + command), expected);
        QVERIFY(!QFile::exists(box_.path("b.o")));
        QCOMPARE(snapshot(QStringList{"--launch", "--"} + command).status, 0);
        QVERIFY(box_.read("b.o").startsWith("\x7F"
                                            "ELF"));
        QCOMPARE(box_.read("b.o.pgosnap"), expected);
    }

    void aFailureLeavesTheOutputAlone() {
        box_.write("kept", "before");
        box_.write("cut.bc", box_.read("ir/a.bc").left(500));
        const Run run = snapshot({"ir", "cut.bc", "-o", "kept"});
        QCOMPARE(run.status, 2);
        QCOMPARE(run.err.count("cut.bc"), 1);
        QCOMPARE(box_.read("kept"), "before");
        VERIFY_CONTAINS(snapshot({"a.pgosnap", "-o", "./a.pgosnap"}).err, "this is an input");
        VERIFY_CONTAINS(snapshot({"a.pgosnap", "-o", "/dev/full"}).err, "No space left");
    }

    void everyCutAndFlippedBitIsNoticed() {
        const std::string whole = box_.read("b.pgosnap").toStdString();
        const auto isRefused = [](const std::string& bytes) {
            const std::optional<SnapshotFile> file = llvm::expectedToOptional(
                SnapshotFile::parse(llvm::MemoryBuffer::getMemBufferCopy(bytes), "file"));
            return !file || llvm::any_of(file->stages(), [&](Stage stage) {
                return llvm::errorToBool(file->unitsAt(stage, Job(1)).takeError());
            });
        };
        QVERIFY(!isRefused(whole));
        for (std::size_t index = 0; index < whole.size(); ++index) {
            std::string flipped = whole;
            flipped[index] ^= 1 << index % 8;
            QVERIFY2(isRefused(flipped) && isRefused(whole.substr(0, index)), std::to_string(index).c_str());
        }

        box_.write("cut.pgosnap", box_.read("b.pgosnap").chopped(1));
        VERIFY_CONTAINS(box_.pgolens({"calls", "cut.pgosnap"}).err,
                        "cut.pgosnap: this snapshot is cut short [truncated]");
        box_.write("next.pgosnap", box_.read("b.pgosnap").replace(8, 1, "\3"));
        VERIFY_CONTAINS(box_.pgolens({"calls", "next.pgosnap"}).err, "format version 3");
    }

    void cmakeProject_data() {
        QTest::addColumn<QString>("generator");
        QTest::newRow("ninja") << "Ninja";
        QTest::newRow("make") << "Unix Makefiles";
    }

    void cmakeProject() {
        QFETCH(QString, generator);
        const Sandbox box;
        box.write("my project/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.20)
project(demo C ASM)
find_package(pgolens REQUIRED)
add_subdirectory(lib)
add_executable(app main.c empty.s)
target_link_libraries(app lib)
target_precompile_headers(app PRIVATE <string.h>)
set_source_files_properties(main.c PROPERTIES COMPILE_DEFINITIONS EDITED)
pgolens_add_snapshot(baseline TARGETS app lib KIND instr))");
        box.write("my project/lib/CMakeLists.txt",
                  "add_library(lib a.c b.c)\nset_target_properties(lib PROPERTIES UNITY_BUILD ON)\n");
        box.write("my project/main.c", branchyProgram());
        box.write("my project/empty.s", "");
        box.write("my project/lib/a.c", "#include \"a.h\"\nint NAME(void) { return 1; }\n");
        box.write("my project/lib/a.h", "#define NAME first\n");
        box.write("my project/lib/b.c", "int b(void) { return 2; }\n");
        box.must({"cmake", "-S", "my project", "-B", "out", "-G", generator, "-DCMAKE_C_COMPILER=clang-22",
                  "-DCMAKE_C_FLAGS=-O2 -fprofile-generate", "-Dpgolens_DIR=" + sourcePath("packaging/cmake"),
                  "-DPGOLENS_EXECUTABLE=" + buildPath("bin/pgolens")});
        const auto build = [&box] {
            const Run run = box.run({"cmake", "--build", "out", "--target", "baseline"});
            return run.status == 0 ? run.out : "failed: " + run.out + run.err;
        };
        VERIFY_CONTAINS(build(), "Joining");
        box.must({box.path("out/app")}, {"LLVM_PROFILE_FILE=run.profraw"});
        QCOMPARE(matchedShare(box, {"out/baseline.pgosnap", "-p", "run.profraw"}), 1);
        QCOMPARE(loadCode(box, {"out/baseline.pgosnap"})->named(Name("first")).size(), 1);
        QVERIFY(!build().contains("Joining"));

        box.write("my project/lib/a.h", "#define NAME second\n");
        const QString log = build();
        QVERIFY2(log.contains("Joining") && !log.contains("main.c"), qPrintable(log));
        QCOMPARE(loadCode(box, {"out/baseline.pgosnap"})->named(Name("second")).size(), 1);
    }
};

QTEST_GUILESS_MAIN(SnapshotCommandTest)
#include "SnapshotCommandTest.moc"
