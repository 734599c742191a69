#include "app/gui/MainWindow.h"
#include "app/gui/frame/WeightBar.h"
#include "core/support/Files.h"
#include "tests/support/Sandbox.h"
#include "tests/widgets/Gestures.h"
#include "tests/widgets/TestWindow.h"
#include "views/shell/ViewGroups.h"
#include "views/text/Text.h"
#include "views/theme/Theme.h"
#include "views/widgets/Widgets.h"

#include <QTest>
#include <QtWidgets>

using namespace pgolens;
using namespace pgolens::test;

namespace {

void press(const TestWindow& window, const QKeySequence& keys) {
    window.window().activateWindow();
    QVERIFY(QTest::qWaitForWindowActive(&window.window()));
    QTest::keySequence(&window.window(), keys);
    waitUntilIdle();
}

QString selectedName(const TestWindow& window) {
    const FunctionMatch* function = window.explorer().selectedFunction();
    return function ? displayName(function->name, function->guid, true) : QString();
}

/// `onceEntered` is called just before the dialog is accepted.
void exportIr(
    const TestWindow& window, const QString& folder, const std::function<void()>& onceEntered = [] {}) {
    whenDialogOpens([folder, onceEntered](QDialog& dialog) {
        onceEntered();
        dialog.findChild<QLineEdit*>("Folder")->setText(folder);
        dialog.findChild<QCheckBox*>("text")->click();
        QTest::keyClick(&dialog, Qt::Key_Return);
    });
    press(window, {"Ctrl+E"});
}

} // namespace

/// The frame around the views, and the exports.
class WindowTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void boostFromOpeningToAnnotatedIr() {
        SKIP_WITHOUT_SHARED_DATA();
        const Sandbox sandbox;
        const TestWindow window(corpusInputs("boost", "old/instr.profdata"));
        VERIFY_CONTAINS(window.window().findChild<WeightBar*>()->accessibleDescription(), "76.8% matched");

        clickRow(window.find<Table>("Functions"), 0);
        const FunctionMatch& worst = *window.explorer().selectedFunction();
        for (const auto& function : window.explorer().match()->functions)
            QVERIFY(function->weights.lost() <= worst.weights.lost());
        VERIFY_CONTAINS(window.find<QTextBrowser>("Why")->toPlainText(), toQt(worst.cause));
        click(window.find<QToolButton>("Show the sites"));
        QVERIFY(window.find<Table>("Sites")->isVisible());
        QCOMPARE(window.find<Table>("Sites")->model()->rowCount(), std::ssize(worst.sites));

        exportIr(window, sandbox.path("out"));
        QCOMPARE(window.errors(), QStringList());
        const QStringList files = QDir(sandbox.path("out")).entryList(QDir::Files);
        QCOMPARE(files.size(), 7);
        for (const QString& file : files)
            QVERIFY(sandbox.read("out/" + file).contains("function_entry_count"));
        sandbox.must({"opt-22", "-passes=verify", "-disable-output", "out/" + files.front()});
    }

    void finderAndHistoryWorkByKeys() {
        const TestWindow window(exampleInputs());
        for (const char* query : {"redactor APPLY", "enqueue"}) {
            press(window, {"Ctrl+P"});
            auto* box = QApplication::activePopupWidget()->findChild<QLineEdit*>();
            QTest::keyClicks(box, query);
            QTest::keyClick(box, Qt::Key_Return);
            waitUntilIdle();
        }
        QCOMPARE(selectedName(window), "Router::enqueue");
        press(window, {"Alt+Left"});
        VERIFY_CONTAINS(selectedName(window), "Redactor::apply");
        const auto* functions = window.find<Table>("Functions");
        QCOMPARE(cellText(functions, functions->grid()->currentIndex().row(), "Function"),
                 selectedName(window));
        QTest::mouseClick(window.window().windowHandle(), Qt::ForwardButton, {}, {100, 200});
        press(window, {"Ctrl+T"});
        QCOMPARE(cellText(functions, functions->grid()->currentIndex().row(), "Function"),
                 "Router::enqueue(Message const&)");
    }

    void aSiteSaysWhyItIsLost() {
        const TestWindow window(exampleInputs());
        window.select("Router::enqueue");
        const auto* sites = window.find<Table>("Sites");
        click(window.find<QToolButton>("Show the sites"));
        clickRow(sites, 0);
        const SiteMatch& site =
            window.explorer().selectedFunction()->sites[window.explorer().selection().site.value()];
        QCOMPARE(cellText(sites, 0, "Cause"), toQt(site.cause));
        VERIFY_CONTAINS(window.find<QTextBrowser>("Why")->toPlainText(), "Repair moves this weight");
        press(window, {"Ctrl+J"});
        QVERIFY(!sites->isVisible());
    }

    void weightBarFiltersByState() {
        const TestWindow window(exampleInputs());
        auto* bar = window.window().findChild<WeightBar*>();
        QTest::mouseClick(bar, Qt::LeftButton, {}, bar->legendArea(State::Suspect).center());
        waitUntilIdle();
        QCOMPARE(columnTexts(window.find<Table>("Functions"), "Function"), QStringList{"Router::enqueue"});
    }

    void aDecisionMovesTheTotalsAndCanBeUndone() {
        const TestWindow window(exampleInputs());
        Explorer& explorer = window.explorer();
        const Weights before = explorer.match()->weights;
        const Proposal proposal = explorer.analysis()->recovery->proposals.front();
        explorer.select({.function = proposal.function});
        explorer.decide("Reject", {.repairs = {{proposal.key, {.verdict = Verdict::Rejected}}}});
        waitUntilIdle();
        QCOMPARE(explorer.match()->weights[State::Recovered], before[State::Recovered] - proposal.loss);
        QCOMPARE(explorer.selection().function, proposal.function);
        window.trigger("Reload");
        QCOMPARE(explorer.match()->weights[State::Recovered], before[State::Recovered] - proposal.loss);
        press(window, {"Ctrl+Z"});
        QCOMPARE(explorer.match()->weights, before);
    }

    void switchingProfilesKeepsTheFunction() {
        const TestWindow window(exampleInputs());
        window.select("Router::deliver");
        press(window, {"Ctrl+Shift+P"});
        QCOMPARE(window.explorer().match()->kind, ProfileKind::MemProf);
        QCOMPARE(selectedName(window), "Router::deliver");
        VERIFY_CONTAINS(window.find<QComboBox>("Profile")->currentText(), "memprof");
    }

    void exportsWhatTheCommandLineReads() {
        const Sandbox sandbox;
        const TestWindow window(exampleInputs());
        for (const auto& [action, file] :
             {std::pair("Repaired Profile", "fixed.profdata"),
              std::pair("Snapshot of Today's Code", "today.pgosnap"), std::pair("Report", "report.json")}) {
            answerFileDialog(sandbox.path(file));
            window.trigger(action);
        }
        QCOMPARE(window.errors(), QStringList());
        QCOMPARE(sandbox.pgolens({"report", "today.pgosnap", "-p", "fixed.profdata", "--fail-under", "99.9"})
                     .status,
                 0);
        QCOMPARE(QJsonDocument::fromJson(sandbox.read("report.json"))["weight"]["total"].toInteger(),
                 static_cast<qint64>(window.explorer().match()->weights.total()));
    }

    void irHasTheShownProfileAndReplacesNothingUnasked() {
        const Sandbox sandbox;
        Inputs inputs = exampleInputs();
        inputs.baselines.clear();
        inputs.profiles.back() = sandbox.write("samples", "main:10:1\n 1: 10\n").toStdString();
        const TestWindow window(inputs);
        exportIr(window, sandbox.path("out"));
        VERIFY_CONTAINS(sandbox.read("out/main.ll"), "InstrProf");

        window.showProfile(ProfileKind::Sample);
        const auto answering = [](QMessageBox::StandardButton answer) {
            return [answer] {
                whenDialogOpens([answer](QDialog& question) {
                    VERIFY_CONTAINS(visibleText(&question), "already holds 5 IR files");
                    if (answer == QMessageBox::No)
                        whenDialogOpens([](QDialog& again) { again.reject(); });
                    qobject_cast<QMessageBox*>(&question)->button(answer)->click();
                });
            };
        };
        exportIr(window, sandbox.path("out"), answering(QMessageBox::No));
        VERIFY_CONTAINS(sandbox.read("out/main.ll"), "InstrProf");
        exportIr(window, sandbox.path("out"), answering(QMessageBox::Yes));
        VERIFY_CONTAINS(sandbox.read("out/main.ll"), "SampleProfile");
        QCOMPARE(window.errors(), QStringList());
    }

    void sitesLeaveTheCostliestLossesInSight() {
        const TestWindow window(exampleInputs());
        const auto* losses = window.find<Table>("Costliest losses");
        const QRegion before = losses->grid()->visibleRegion();
        clickRow(losses, 0);
        QVERIFY(!window.find<Table>("Sites")->isVisible());
        QCOMPARE(losses->grid()->visibleRegion(), before);
        window.window().resize(1366, 1200);
        waitUntilIdle();
        QVERIFY(window.find<Table>("Sites")->isVisible());
    }

    void tabsAreGroupedAndAllInSight() {
        const TestWindow window(exampleInputs());
        const QTabBar* bar = window.find<QTabWidget>("Views")->tabBar();
        QCOMPARE(bar->count(), std::ssize(registeredViews()));
        QStringList groups;
        for (int tab = 0; tab < bar->count(); ++tab)
            if (const QString group = bar->tabData(tab).toString(); !groups.endsWith(group))
                groups << group;
        QCOMPARE(groups.removeDuplicates(), 0);
        QCOMPARE(groups.front(), "What is lost");
        QCOMPARE_LT(groups.indexOf("What to do"), groups.indexOf("Explore the profile"));
        QVERIFY(bar->rect().contains(bar->tabRect(bar->count() - 1)));
        QCOMPARE_GT(groupOfView("unheard of").place, groupOfView("hints").place);

        window.trigger("Heatmap: Control flow");
        QVERIFY(window.find<QToolButton>("cfg")->isVisible() && window.find<QToolButton>("cfg")->isChecked());
    }

    void f6EntersEachViewAndEveryTabStopShowsItsFocus() {
        const TestWindow window(exampleInputs());
        window.select("Router::enqueue");
        for (const RegisteredView& entry : registeredViews()) {
            const View* view = window.showView(entry.info.name);
            window.find<QComboBox>("Profile")->setFocus();
            press(window, {"F6"});
            press(window, {"F6"});
            QVERIFY2(view->isAncestorOf(QApplication::focusWidget()) || !view->notice().isEmpty(),
                     entry.info.name);
            QVERIFY(!qobject_cast<QTabBar*>(QApplication::focusWidget()));

            for (QSet<QWidget*> seen; !seen.contains(QApplication::focusWidget());) {
                QWidget* stop = QApplication::focusWidget();
                seen << stop;
                const QImage focused = stop->grab().toImage();
                QTest::keyClick(stop, Qt::Key_Tab);
                QVERIFY2(stop->grab().toImage() != focused,
                         qPrintable(QStringList({entry.info.name, stop->metaObject()->className(),
                                                 stop->objectName(), stop->accessibleName()})
                                        .join(", ")));
            }
        }
    }

    void aDialogIsNoControlWithARing() {
        const TestWindow window;
        QDialog dialog(&window.window());
        // Qt tells a dialog that opens that Tab has brought the focus, and never that it has left.
        dialog.show();
        QVERIFY(dialog.findChild<QWidget*>("Focus ring") == nullptr);
    }

    void aFailedExportIsReported() {
        const Sandbox sandbox;
        const QString profile = sandbox.write("samples", "main:10:1\n 1: 10\n");
        const TestWindow window({.profiles = {profile.toStdString()}});
        exportInBackground(window.explorer(), profile,
                           [profile](Job&) { return writeFile(profile.toStdString(), ""); });
        waitUntilIdle();
        VERIFY_CONTAINS(visibleText(window.find<QFrame>("banner")), "this is an input");
        QCOMPARE(sandbox.read("samples"), "main:10:1\n 1: 10\n");
    }

    void markupInANameStaysText() {
        const Sandbox sandbox;
        const QString name = "<b>x</b>&lt<img/src=y>";
        const TestWindow window(
            {.profiles = {sandbox.write("<i>p", name.toUtf8() + ":10:1\n 1: 10\n").toStdString()}});
        const auto* functions = window.find<Table>("Functions");
        clickRow(functions, 0);
        press(window, {"Ctrl+T"});
        VERIFY_CONTAINS(window.find<QTextBrowser>("Why")->toPlainText(), name);
        VERIFY_CONTAINS(
            QTextDocumentFragment::fromHtml(functions->model()->index(0, 0).data(Qt::ToolTipRole).toString())
                .toPlainText(),
            name);
        VERIFY_CONTAINS(visibleText(window.find<View>("overview")), "<i>p");
    }

    void opensTheEditorAtTheLine() {
        const Sandbox sandbox;
        const TestWindow window(exampleInputs());
        QSettings().setValue("editor", "cp %f \"" + sandbox.path("line-%l") + '"');
        window.select("Router::enqueue");
        press(window, {"F4"});
        const QByteArrayList lines =
            Sandbox().read(sourcePath("resources/example/new/router.cpp")).split('\n');
        const auto line =
            llvm::find_if(lines, [](const QByteArray& text) { return text.contains("Router::enqueue"); }) -
            lines.begin() + 1;
        QTRY_VERIFY_WITH_TIMEOUT(QFile::exists(sandbox.path("line-" + QString::number(line))), 60'000);
    }

    void layoutAndThemeAreRemembered() {
        const TestWindow window(exampleInputs());
        auto* divider = window.find<QSplitter>("workbench");
        QSplitterHandle* handle = divider->handle(1);
        const int before = divider->sizes().front();
        QTest::mousePress(handle, Qt::LeftButton, {}, {0, 50});
        QTest::mouseMove(handle, {60, 50});
        QTest::mouseRelease(handle, Qt::LeftButton, {}, {0, 50});
        QCOMPARE_GT(divider->sizes().front(), before + 50);
        window.trigger("Dark");
        window.trigger("Fold Template Arguments");
        applyTheme(false);

        MainWindow next;
        next.resize(window.window().size());
        next.show();
        next.explorer().open(exampleInputs());
        waitUntilIdle();
        QVERIFY(theme().isDark);
        QVERIFY(!next.explorer().foldsNames());
        QCOMPARE(next.findChild<QSplitter*>("workbench")->sizes(), divider->sizes());
    }

    void tabReachesEveryControlOfTheOverview() {
        const TestWindow window(exampleInputs());
        QSet<QWidget*> reached;
        for (int step = 0; step < 60; ++step) {
            QTest::keyClick(QApplication::focusWidget(), Qt::Key_Tab);
            reached << QApplication::focusWidget();
        }
        for (QPushButton* button : window.window().findChildren<QPushButton*>())
            QVERIFY2(!button->isVisible() || reached.contains(button), qPrintable(button->text()));
        QVERIFY(reached.contains(window.find<Table>("Costliest losses")->grid()));
        QVERIFY(reached.contains(window.find<QComboBox>("Profile")));
    }

    void everyViewFitsASmallScreenAndNamesItsControls() {
        const TestWindow window(exampleInputs());
        window.trigger("Dark");
        QVERIFY(theme().isDark);
        for (const RegisteredView& entry : registeredViews()) {
            const View* view = window.showView(entry.info.name);
            QCOMPARE(window.window().size(), QSize(1366, 768));
            QVERIFY2(view->minimumSizeHint().width() <= view->width(), entry.info.name);
            for (const QAbstractItemView* list : view->findChildren<QAbstractItemView*>())
                QVERIFY2(!list->isVisible() || list->focusPolicy() == Qt::NoFocus ||
                             !list->accessibleName().isEmpty(),
                         entry.info.name);
        }
    }
};

QTEST_MAIN(WindowTest)
#include "WindowTest.moc"
