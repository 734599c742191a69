#include "tests/support/GitProject.h"
#include "tests/support/Paths.h"
#include "tests/support/Profiles.h"

#include <QJsonArray>
#include <QRegularExpression>
#include <QTest>

using namespace pgolens;
using namespace pgolens::test;

namespace {

/// Trains, and saves the snapshot that every other form of the baseline is held to.
void trainWithSnapshot(const GitProject& project, const QStringList& flags = {}) {
    project.trainProgram(flags);
    project.snapshot();
}

/// What `repair` prints and writes.
QString repairWith(const GitProject& project, const QStringList& baseline,
                   const QString& code = "shop/build") {
    const Run run = project.pgolens(
        QStringList{"repair", code, "-p", "app.profdata", "--text", "-o", "-", "--baseline"} + baseline);
    return run.err + run.out;
}

/// The name, size and date of everything in the checkout and in ".git".
QString stateOf(const GitProject& project) {
    return project.must({"find", "shop", "-printf", "%p %s %T@\n"}).out;
}

QString findingOf(const Run& report) {
    for (const QJsonValue diagnosis : report.json()["diagnoses"].toArray())
        if (diagnosis["id"] == "baseline-differs")
            return diagnosis["message"].toString() + ' ' + diagnosis["remedy"].toString();
    return report.err;
}

Run reportWith(const GitProject& project, const QStringList& baseline, const QString& code = "shop/build") {
    return project.pgolens(
        QStringList{"report", code, "-p", "app.profdata", "--format", "json", "--baseline"} + baseline);
}

} // namespace

#define VERIFY_AS_SNAPSHOT(project, ...)                                                                     \
    do {                                                                                                     \
        const QString expected = repairWith(project, {"app.pgosnap"});                                       \
        VERIFY_CONTAINS(expected, "and 0.0% stays lost");                                                    \
        QVERIFY(!expected.contains("100.0% fitted already"));                                                \
        QCOMPARE(repairWith(project, {__VA_ARGS__}), expected);                                              \
    } while (false)

class GitBaselineTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void repairsAsASnapshotDoes() {
        const GitProject project;
        trainWithSnapshot(project);
        project.editScale();
        project.commit("Edit a header");
        project.git({"mv", "src/tally.c", "src/count.c"});
        project.editStep("src/count.c");
        project.write("shop/src/added.c", "int added(void) { return 4; }\n");
        project.commit("Move a file");
        // Not committed, and hidden from git.
        project.git({"update-index", "--assume-unchanged", "src/main.c"});
        project.editMix();
        project.configure();
        const QString before = stateOf(project);
        VERIFY_AS_SNAPSHOT(project, "git:trained");
        QCOMPARE(stateOf(project), before);
    }

    void headerOfTodayDoesNotHideTheOldOne() {
        const GitProject project;
        trainWithSnapshot(project);
        // Beside the sources, it is found first.
        project.editScale();
        project.git({"mv", "include/limit.h", "src/limit.h"});
        project.commit("Move the header");
        VERIFY_AS_SNAPSHOT(project, "git:HEAD~1");
    }

    void filesAreFoundThroughLinks() {
        const GitProject project;
        project.git({"mv", "include", "headers"});
        project.must({"ln", "-s", "headers", "shop/include"});
        project.commit("Link the headers");
        trainWithSnapshot(project);
        project.editScale();
        project.commit("Edit a header");
        VERIFY_AS_SNAPSHOT(project, "git:HEAD~1");

        project.must({"ln", "-s", "shop", "café & co"});
        project.configure({}, "café & co");
        VERIFY_AS_SNAPSHOT(project, "git:HEAD~1");
    }

    void submodulesAreFollowed() {
        const GitProject project;
        project.write("parts/tally.c", project.read("shop/src/tally.c"));
        project.git({"init", "-q"}, "parts");
        project.commit("Start", "parts");
        project.git({"rm", "-q", "src/tally.c"});
        project.git({"submodule", "add", "-q", project.path("parts"), "lib"});
        const QString trained = "git:" + project.commit("Add a submodule");
        trainWithSnapshot(project);
        project.editStep("lib/tally.c");
        project.commit("Edit", "shop/lib");
        project.commit("Update the submodule");
        VERIFY_AS_SNAPSHOT(project, trained);

        project.write("shop/src/tally.c", project.read("shop/lib/tally.c"));
        project.git({"rm", "-q", "lib"});
        project.commit("Take the submodule in");
        project.configure();
        VERIFY_AS_SNAPSHOT(project, trained);
    }

    void baselineMayBeAtAnotherPath() {
        const GitProject project;
        trainWithSnapshot(project);
        project.git({"worktree", "add", "-q", "../old", "trained"});
        project.configure({}, "old");
        project.editMix();
        project.editStep();
        VERIFY_AS_SNAPSHOT(project, "old/build");

        // So may today's code, as in a CI job.
        project.commit("Edit");
        project.git({"clone", "-q", "shop", "job"}, ".");
        project.configure({}, "job");
        QCOMPARE(repairWith(project, {"git:trained"}, "job/build"),
                 repairWith(project, {"app.pgosnap"}, "job/build"));
    }

    void probeBaselineMayBeAtAnotherPath() {
        const GitProject project;
        project.configure({"-g"});
        const QString ir = project
                               .must({"clang-22", "-O2", "-Ishop/include", "-fpseudo-probe-for-profiling",
                                      "-S", "-emit-llvm", "-o", "-", project.path("shop/src/tally.c")})
                               .out;
        const QRegularExpressionMatch step = QRegularExpression("i64 (\\d+), !.(\\w*step[\\w.]*)").match(ir);
        QVERIFY(step.captured(2).contains(".__uniq."));
        project.write("app.profdata", QString("%1:250:100\n 1: 100\n 2: 50\n 3: 100\n !CFGChecksum: %2\n")
                                          .arg(step.captured(2), step.captured(1))
                                          .toUtf8());
        project.snapshot("app.pgosnap", "probe");
        project.git({"worktree", "add", "-q", "../old", "trained"});
        project.configure({"-g"}, "old");
        project.editStep();
        VERIFY_AS_SNAPSHOT(project, "old/build");
        VERIFY_AS_SNAPSHOT(project, "git:trained");
    }

    void whatDoesNotFitIsNamed() {
        const GitProject project;
        project.write("shop/CMakeLists.txt",
                      "cmake_minimum_required(VERSION 3.20)\n"
                      "project(shop C)\n"
                      "file(WRITE ${PROJECT_BINARY_DIR}/config.h \"#define CHECKED 0\")\n"
                      "add_executable(app src/main.c src/scale.c src/tally.c)\n"
                      "target_include_directories(app PRIVATE include ${PROJECT_BINARY_DIR})\n"
                      "target_compile_options(app PRIVATE -O2)\n");
        project.edit("src/scale.c", "int scale(int n) {\n",
                     "#include \"config.h\"\nint scale(int n) {\n    if (CHECKED && n < 0) sink++;\n");
        project.edit("src/tally.c", "int tally(int n) {\n",
                     "int tally(int n) {\n#ifdef CAREFUL\n    if (n < 0) sink++;\n#endif\n");
        const QString trained = "git:" + project.commit("Build with CMake");
        const QString cmake = "cmake -B build -DCMAKE_C_COMPILER=clang-22 -DCMAKE_EXPORT_COMPILE_COMMANDS=ON";
        const auto runCmake = [&] { project.must(QStringList{"env", "-C", "shop"} + cmake.split(' ')); };
        runCmake();
        project.snapshot();
        project.trainProgram({"-Ishop/build"});
        project.edit("CMakeLists.txt", "CHECKED 0", "CHECKED 1");
        project.edit("CMakeLists.txt", "-O2)", "-O2)\ntarget_compile_definitions(app PRIVATE CAREFUL)");
        project.commit("Check more");
        project.must({"rm", "shop/build/compile_commands.json"});
        runCmake();

        const Run report = reportWith(project, {trained});
        QCOMPARE(report.status, 0);
        for (const char* part :
             {"2 functions", "scale, tally", "build/config.h", "-DCAREFUL", "CMakeLists.txt", "--configure"})
            VERIFY_CONTAINS(findingOf(report), part);
        VERIFY_CONTAINS(repairWith(project, {trained}), "build/config.h");

        const QString before = stateOf(project);
        VERIFY_AS_SNAPSHOT(project, trained, "--configure", cmake);
        QCOMPARE(stateOf(project), before);
        VERIFY_CONTAINS(repairWith(project, {trained, "--configure", "cmake --nonsense"}),
                        "'cmake --nonsense' failed on commit");
        VERIFY_CONTAINS(repairWith(project, {trained, "--configure", "true"}),
                        "has no compile_commands.json");
    }

    void mistakesGetTheirRemedy() {
        const GitProject project;
        project.trainProgram();
        project.editMix();
        project.commit("Edit");
        const auto refusal = [&](const QString& baseline, const QString& code) {
            const Run run = reportWith(project, {baseline}, code);
            return run.status == 2 ? run.err : "status " + QString::number(run.status);
        };
        VERIFY_CONTAINS(refusal("git:nonsense", "shop/build"),
                        "git knows no commit 'nonsense' here; check the name");
        VERIFY_CONTAINS(refusal("git:--all", "shop/build"), "git knows no commit '--all'");
        VERIFY_CONTAINS(refusal("git:", "shop/build"), "a git revision is missing");
        VERIFY_CONTAINS(refusal("git:HEAD", "shop/build"), "the baseline does not fit");

        project.git({"clone", "-q", "--depth=1", "file://" + project.path("shop"), "shallow"}, ".");
        project.configure({}, "shallow");
        VERIFY_CONTAINS(refusal("git:" + project.git({"rev-parse", "trained"}), "shallow/build"),
                        "git fetch --unshallow");
        project.must({"rm", "-rf", "shallow/.git"});
        VERIFY_CONTAINS(refusal("git:trained", "shallow/build"), "not in a git repository");

        project.compile("shop/src/main.c", "main.bc", {"-Ishop/include"});
        VERIFY_CONTAINS(refusal("git:trained", "main.bc"), "CODE must be a compile database");
        VERIFY_CONTAINS(refusal("shop/build", "git:trained"), "can only be a baseline");
        project.write("shop/Makefile", "all:\n\tcc src/*.c\n");
        VERIFY_CONTAINS(refusal("git:trained", "shop/Makefile"), "bear -- make");
    }
};

QTEST_GUILESS_MAIN(GitBaselineTest)
#include "GitBaselineTest.moc"
