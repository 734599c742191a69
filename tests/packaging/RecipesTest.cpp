// Builds with a repaired profile in each of the ways that docs/building.md describes.

#include "tests/support/GitProject.h"
#include "tests/support/Paths.h"

#include <QRegularExpression>
#include <QTest>

using namespace pgolens::test;

namespace {

/// The first block of commands under a heading of the manual.
QString recipeUnder(const QString& heading) {
    const QString page = Sandbox().read(sourcePath("docs/building.md"));
    return page.section("\n## " + heading + '\n', 1).section("```sh\n", 1).section("```", 0, 0);
}

} // namespace

class RecipesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void cmakeRebuildsOnlyForAnotherProfile_data() {
        QTest::addColumn<QString>("generator");
        QTest::newRow("ninja") << "Ninja";
        QTest::newRow("make") << "Unix Makefiles";
    }
    void cmakeRebuildsOnlyForAnotherProfile() {
        QFETCH(QString, generator);
        const GitProject project;
        project.trainProgram();
        project.write("shop/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.20)
project(shop C)
find_package(pgolens REQUIRED)
include_directories(include)
add_library(parts src/scale.c src/tally.c)
add_executable(app src/main.c made.c)
target_link_libraries(app parts)
add_custom_command(OUTPUT made.c COMMAND cmake -E touch made.c)
add_custom_command(OUTPUT never.c COMMAND false)
add_executable(other EXCLUDE_FROM_ALL never.c)
pgolens_use_profile(TARGETS app parts PROFILE ../app.profdata BASELINE git:trained)
)");
        project.editMix();
        // With -Werror, a record that does not fit fails the build.
        project.must({"cmake", "-S", "shop", "-B", "my build", "-G", generator, "-DCMAKE_C_COMPILER=clang-22",
                      "-DCMAKE_C_FLAGS=-O2 -Werror",
                      "-DCMAKE_EXPORT_COMPILE_COMMANDS=" + QString(generator == "Ninja" ? "ON" : "OFF"),
                      "-Dpgolens_DIR=" + sourcePath("packaging/cmake"),
                      "-DPGOLENS_EXECUTABLE=" + buildPath("bin/pgolens")});
        const auto objectsBuilt = [&project] {
            const Run run = project.run({"cmake", "--build", "my build"});
            return run.status == 0 ? QString::number(run.out.count("Building C object")) : run.out + run.err;
        };
        QCOMPARE(objectsBuilt(), "4");
        VERIFY_CONTAINS(project.must({"llvm-objdump-22", "-h", "my build/libparts.a"}).out, ".text.hot.");
        QCOMPARE(objectsBuilt(), "0");
        project.edit("src/scale.c", "int scale", "// A comment.\nint scale");
        QCOMPARE(objectsBuilt(), "1");
        project.editStep();
        QCOMPARE(objectsBuilt(), "4");
        QCOMPARE(objectsBuilt(), "0");
    }

    void manualsRecipeWorks_data() {
        QTest::addColumn<QString>("heading");
        QTest::addColumn<QString>("file");
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("training");
        QTest::addColumn<QString>("object");
        QTest::newRow("make")
            << "Make" << "Makefile"
            << QByteArray("CPPFLAGS = -Iinclude -Werror\napp: src/main.o src/scale.o src/tally.o\n"
                          "\t$(CC) $(CFLAGS) $^ -o $@\nclean:\n\trm -f app src/*.o\n")
            << "make CC=clang-22 CFLAGS='-O2 -fprofile-generate' && LLVM_PROFILE_FILE=raw ./app"
            << "src/main.o";
        QTest::newRow("meson")
            << "Meson" << "meson.build"
            << QByteArray("project('shop', 'c', default_options: ['werror=true'])\n"
                          "executable('app', 'src/main.c', 'src/scale.c', 'src/tally.c', "
                          "include_directories: 'include')\n")
            << "CC=clang-22 meson setup train --buildtype=release -Db_pgo=generate && meson compile -C train "
               "&& LLVM_PROFILE_FILE=raw train/app"
            << "build/app.p/src_main.c.o";
    }
    void manualsRecipeWorks() {
        QFETCH(QString, heading);
        QFETCH(QString, file);
        QFETCH(QByteArray, text);
        QFETCH(QString, training);
        QFETCH(QString, object);
        const GitProject project;
        const auto shell = [&project](const QString& commands) {
            return project.run({"env", "-C", "shop", "sh", "-ec", commands},
                               {"PATH=" + buildPath("bin") + ':' + qEnvironmentVariable("PATH")});
        };
        project.write("shop/" + file, text);
        project.commit("Add a build");
        project.git({"tag", "v1.0"});
        QCOMPARE(shell(training + " && mkdir pgo && pgolens merge raw -o pgo/app.profdata").status, 0);
        project.editMix();
        const Run run = shell(recipeUnder(heading));
        QVERIFY2(run.status == 0, qPrintable(run.out + run.err));
        VERIFY_CONTAINS(run.out, "is repaired (1 function), and 0.0% stays lost");
        // The edited function has its counts.
        VERIFY_CONTAINS(project.must({"llvm-objdump-22", "-t", "shop/" + object}).out,
                        QRegularExpression(R"(\.text\.hot\.\s+\w+ mix)"));
    }
};

QTEST_GUILESS_MAIN(RecipesTest)
#include "RecipesTest.moc"
