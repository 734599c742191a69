#include "app/gui/dialogs/PathEditors.h"
#include "app/gui/opening/Recent.h"
#include "core/project/ProjectFile.h"
#include "tests/support/Sandbox.h"
#include "tests/widgets/TestWindow.h"

#include <QTest>
#include <QtWidgets>

#include <random>

using namespace pgolens;
using namespace pgolens::test;

namespace {

constexpr const char* samples = "main:10:1\n 0: 10\n";

QString example(const QString& relative) {
    return sourcePath("resources/example/" + relative);
}

void drop(QWidget& target, const QStringList& paths) {
    QMimeData data;
    QList<QUrl> urls;
    for (const QString& path : paths)
        urls << QUrl::fromLocalFile(path);
    data.setUrls(urls);
    QDragEnterEvent enter({9, 9}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(&target, &enter);
    QDropEvent release({9, 9}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(&target, &release);
    waitUntilIdle();
}

/// A database whose compiler leaves the file "ran" behind.
QString writeDatabase(const Sandbox& sandbox) {
    sandbox.write("main.c", "int main(void) { return 0; }\n");
    const QString compiler = sandbox.write(
        "clang-wrapper", "#!/bin/sh\ntouch '" + sandbox.path("ran").toUtf8() + "'\nexec clang-22 \"$@\"\n");
    QFile::setPermissions(compiler, QFile::ReadOwner | QFile::ExeOwner);
    const QJsonObject entry = {{"directory", sandbox.path()},
                               {"file", "main.c"},
                               {"arguments", QJsonArray{compiler, "-O2", "-g", "-c", "main.c"}}};
    return sandbox.write("compile_commands.json", QJsonDocument(QJsonArray{entry}).toJson());
}

Run gui(const Sandbox& sandbox, const QStringList& arguments) {
    return sandbox.run(QStringList{buildPath("bin/pgolens-gui")} + arguments);
}

} // namespace

/// The ways in which inputs reach the window, and what becomes of bad ones.
class OpeningTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void emptyWindowTeachesAndOffersTheExample() {
        const TestWindow window;
        VERIFY_CONTAINS(visibleText(window.find<QWidget>("Welcome")), "-fprofile-generate");
        QTest::mouseClick(window.find<QPushButton>("Try the example"), Qt::LeftButton);
        waitUntilIdle();
        QCOMPARE(window.explorer().analyses().size(), 2U);
        QVERIFY(window.find<Table>("Functions")->isVisible());
        window.trigger("Close");
        VERIFY_CONTAINS(visibleText(window.find<QWidget>("Welcome")), "old/instr.profdata +1 on new/ir");
    }

    void dialogOpensFilesWithOptionsAndRemembersThem() {
        const TestWindow window;
        whenDialogOpens([](QDialog& dialog) {
            dialog.findChild<PathList*>("Profiles")->add({example("old/instr.profdata")});
            drop(*dialog.findChild<PathList*>("Code"), {example("new/ir")});
            QTest::keyClicks(dialog.findChild<QLineEdit*>("Exclude"), "*main.bc *buffer.bc");
            QTest::keyClick(&dialog, Qt::Key_Return);
        });
        window.trigger("Open");
        QCOMPARE(window.explorer().match()->program->units().size(), 3U);
        QCOMPARE(recentEntries().value(0).inputs.codeOptions.exclude,
                 (std::vector<std::string>{"*main.bc", "*buffer.bc"}));
    }

    void pathsCanBeTyped() {
        const TestWindow window;
        whenDialogOpens([](QDialog& dialog) {
            const auto type = [&dialog](const QString& list, const QString& path) {
                auto* box = dialog.findChild<QLineEdit*>(list + ": path");
                box->insert(path);
                return box;
            };
            QCOMPARE(dialog.focusWidget(), type("Profiles", {}));
            for (const char* profile : {"old/instr.profdata", "old/memprof.profdata"})
                QTest::keyClick(type("Profiles", example(profile)), Qt::Key_Return);
            // This one is not entered, and Enter in an empty box is for the dialog.
            type("Code", example("new/ir"));
            QTest::keyClick(type("Baseline", {}), Qt::Key_Return);
        });
        window.trigger("Open");
        QCOMPARE(window.explorer().analyses().size(), 2U);
        QCOMPARE(window.explorer().match()->program->units().size(), 5U);
    }

    void droppedFilesAreToldByContent() {
        const Sandbox sandbox;
        QFile::copy(example("old/instr.profdata"), sandbox.path("profilé 1.bc"));
        QFile::copy(example("new/ir/router.bc"), sandbox.path("code.profdata"));
        const TestWindow window;
        drop(window.window(), {sandbox.path("code.profdata")});
        VERIFY_CONTAINS(visibleText(&window.window()), "Now drop a profile");
        drop(window.window(), {sandbox.path("profilé 1.bc")});
        QCOMPARE(window.explorer().match()->program->units().size(), 1U);

        sandbox.must({buildPath("bin/pgolens"), "snapshot", example("old/ir"), "-o", "trained"});
        drop(window.window(), {sandbox.path("trained")});
        QVERIFY(window.explorer().analysis()->baseline);

        drop(window.window(), {sandbox.write("contexts", "[main:1 @ f]:10:1\n 1: 10\n")});
        QCOMPARE(window.explorer().match()->kind, ProfileKind::Cs);
        QCOMPARE(window.errors(), QStringList());
    }

    void projectBringsItsDecisions() {
        const Sandbox sandbox;
        const Project project = {exampleInputs(), {.keptApart = {"twin"}}};
        must(writeProject(project, sandbox.stdPath("work")));
        const TestWindow window;
        drop(window.window(), {sandbox.path("work")});
        QCOMPARE(window.explorer().decisions(), project.decisions);
        QCOMPARE(recentEntries().value(0).projectPath, sandbox.path("work"));
    }

    void badFilesLeaveWhatIsOpen() {
        const Sandbox sandbox;
        const TestWindow window({.profiles = {sandbox.write("good", samples).toStdString()}});
        const QStringList bad = {sandbox.path("missing"), sandbox.write("empty", ""),
                                 sandbox.write("<b>junk", "\x01\x02 junk"),
                                 sandbox.write("cut", sandbox.read(example("old/instr.profdata")).left(300)),
                                 sandbox.write("cut.pgolens", "{")};
        for (const QString& path : bad) {
            drop(window.window(), {path});
            VERIFY_CONTAINS(visibleText(window.find<QFrame>("banner")), path + ':');
            QCOMPARE(window.explorer().match()->weights.total(), 10U);
        }
    }

    void failedUnitsAreListed() {
        const Sandbox sandbox;
        const TestWindow window;
        const QString cut = sandbox.write("cut.bc", sandbox.read(example("new/ir/main.bc")).left(500));
        drop(window.window(), {cut, example("new/ir/router.bc"), example("old/instr.profdata")});
        QCOMPARE(window.explorer().match()->program->units().size(), 1U);
        QCOMPARE(columnTexts(window.find<Table>("Failed units"), "Unit"), QStringList{"cut.bc"});
        VERIFY_CONTAINS(visibleText(window.find<QFrame>("banner")), "1 unit failed");

        answerFileDialog(sandbox.path("fixed.profdata"));
        window.trigger("Repaired Profile");
        VERIFY_CONTAINS(window.errors().back(), "nothing was written");
        QVERIFY(!QFile::exists(sandbox.path("fixed.profdata")));
    }

    void commandsAreShownBeforeTheyFirstRun() {
        const Sandbox sandbox;
        const QStringList files = {writeDatabase(sandbox), sandbox.write("samples", samples)};
        const TestWindow window;
        QString shown;
        whenDialogOpens([&shown](QDialog& dialog) {
            shown = cellText(dialog.findChild<Table*>(), 0, "Command");
            QTest::keyClick(&dialog, Qt::Key_Escape);
        });
        drop(window.window(), files);
        VERIFY_CONTAINS(shown, "clang-wrapper -O2");
        QVERIFY(!QFile::exists(sandbox.path("ran")));
        QVERIFY(!window.explorer().analysis());

        whenDialogOpens([](QDialog& dialog) { dialog.accept(); });
        drop(window.window(), files);
        QVERIFY(QFile::exists(sandbox.path("ran")));
        window.trigger("Reload");
        QCOMPARE(window.explorer().match()->weights[State::Matched], 10U);
    }

    void loadingCanBeCancelled() {
        const TestWindow window;
        window.explorer().open(exampleInputs());
        QTest::mouseClick(window.find<QWidget>("Welcome")->findChild<QToolButton*>("Cancel"), Qt::LeftButton);
        QThreadPool::globalInstance()->waitForDone();
        waitUntilIdle();
        QVERIFY(!window.explorer().analysis());
        QCOMPARE(window.errors(), QStringList());
    }

    void changedFilesAreLoadedAgain() {
        const Sandbox sandbox;
        const TestWindow window({.profiles = {sandbox.write("samples", samples).toStdString()}});
        window.select("main");
        for (const unsigned count : {20, 30}) {
            QFile::remove(sandbox.path("samples"));
            sandbox.write("samples", QString("first:1:1\n 1: 1\nmain:%1:1\n 1: %1\n").arg(count).toUtf8());
            QTRY_COMPARE_WITH_TIMEOUT(window.explorer().selectedFunction()->weights.total(), count, 60'000);
        }
    }

    void filesDamagedWhileOpenAreSurvived() {
        const Sandbox sandbox;
        const QByteArray whole = sandbox.read(example("old/instr.profdata"));
        const TestWindow window({.code = {example("new/ir").toStdString()},
                                 .profiles = {sandbox.write("profile", whole).toStdString()}});
        std::mt19937 random(3);
        for (int round = 0; round < 12; ++round) {
            QByteArray damaged = round % 3 == 0 ? whole.left(1 + random() % (whole.size() - 1)) : whole;
            for (int flip = 0; flip < 4; ++flip)
                damaged[random() % damaged.size()] ^= static_cast<char>(1 << random() % 8);
            sandbox.write("profile", damaged);
            window.trigger("Reload");
            for (const char* view : {"values", "overview"})
                window.showView(view);
            QVERIFY(window.find<Table>("Functions")->model()->rowCount() > 0);
        }
        QVERIFY(!window.errors().isEmpty());
        for (const QString& error : window.errors())
            VERIFY_CONTAINS(error, sandbox.path("profile"));
    }

    void screenshotHasTheSizeAndTheme() {
        const Sandbox sandbox;
        const Run run = gui(sandbox, {"--example", "--view", "values", "--select", "deliver", "--theme",
                                      "dark", "--size", "1400x800", "--screenshot", "out.png"});
        QCOMPARE(run.err, "");
        QCOMPARE(run.status, 0);
        const QImage picture(sandbox.path("out.png"));
        QCOMPARE(picture.size(), QSize(1400, 800));
        QVERIFY(picture.pixelColor(700, 5).lightness() < 80);
    }

    void badArgumentsExitWithTwo_data() {
        QTest::addColumn<QStringList>("arguments");
        QTest::addColumn<QString>("message");
        QTest::newRow("missing") << QStringList{"-p", "missing"} << "missing: ";
        QTest::newRow("empty") << QStringList{"-p", "empty"} << "[empty-profile]";
        QTest::newRow("view") << QStringList{"--view", "nothing"} << "--view";
        QTest::newRow("size") << QStringList{"--size", "wide"} << "--size";
        QTest::newRow("project") << QStringList{"work.pgolens"} << "allow its commands";
    }

    void badArgumentsExitWithTwo() {
        QFETCH(QStringList, arguments);
        QFETCH(QString, message);
        const Sandbox sandbox;
        const Inputs inputs = {.code = {writeDatabase(sandbox).toStdString()},
                               .profiles = {sandbox.write("empty", "").toStdString()}};
        must(writeProject({inputs}, sandbox.stdPath("work.pgolens")));
        const Run run = gui(sandbox, arguments << "--screenshot" << "out.png");
        QCOMPARE(run.status, 2);
        VERIFY_CONTAINS(run.err, message);
        QVERIFY(!QFile::exists(sandbox.path("out.png")));
        QVERIFY(!QFile::exists(sandbox.path("ran")));
    }
};

QTEST_MAIN(OpeningTest)
#include "OpeningTest.moc"
