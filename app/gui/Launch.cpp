#include "app/gui/Launch.h"

#include "app/gui/MainWindow.h"
#include "app/gui/dialogs/CommandsDialog.h"
#include "app/gui/opening/Example.h"
#include "core/support/Files.h"
#include "views/explorer/FindFunctions.h"
#include "views/text/Text.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <QtWidgets>

namespace pgolens {
namespace {

constexpr int badInput = 2;

void printError(const QString& message) {
    llvm::errs() << "pgolens-gui: " << message.toStdString() << '\n';
}

void selectOnceLoaded(Explorer& explorer, Runner& finder, const QString& name) {
    const auto find = [&explorer, &finder, name] {
        const std::shared_ptr<const Match> match = explorer.match();
        if (!match)
            return;
        finder.run([match, name](Job& job) { return findFunctions(*match, name, 1, job); },
                   [&explorer, name](const std::vector<FunctionId>& found) {
                       if (found.empty())
                           return explorer.reportError(
                               QObject::tr("--select: no function is called %1").arg(name));
                       explorer.select({.function = found.front()});
                   });
    };
    QObject::connect(&explorer, &Explorer::loaded, &finder, find, Qt::SingleShotConnection);
}

/// Nobody is there to ask. Naming a database is consent, as on the command line; a project's is not.
bool mayRunUnattended(Explorer& explorer, const CodeList& code, const Inputs& named) {
    const auto isNamed = [&named](const std::string& database) {
        return llvm::any_of(
            llvm::concat<const std::string>(named.code, named.baselines), [&](const std::string& path) {
                return llvm::sys::fs::equivalent(path, database) ||
                       llvm::sys::fs::equivalent(path, llvm::sys::path::parent_path(database));
            });
    };
    if (llvm::all_of(code.databases, isNamed) || areCommandsApproved(code))
        return true;
    explorer.reportError(fileProblem(code.databases.front(),
                                     "the project names this compile database; open it once without "
                                     "--screenshot, to see and allow its commands"));
    return false;
}

Error savePicture(MainWindow& window, const std::string& path) {
    std::vector<std::string> inputs = window.explorer().inputFiles();
    inputs.push_back(window.explorer().projectPath().toStdString());
    if (Error error = checkNotAnInput(path, inputs))
        return error;
    QBuffer picture;
    window.grab().save(&picture, "PNG");
    return writeFile(path, picture.data().toStdString());
}

int takeScreenshot(MainWindow& window, const Arguments& arguments) {
    Explorer& explorer = window.explorer();
    int status = 0;
    QObject::connect(&explorer, &Explorer::failed, [&status](const QString& message) {
        printError(message);
        status = badInput;
    });
    explorer.setCommandApprover(
        [&](const CodeList& code) { return mayRunUnattended(explorer, code, arguments.inputs); });
    // Idle twice in a row, since a finished layout or paint may start more work.
    QTimer poll;
    QObject::connect(&poll, &QTimer::timeout, [wasIdle = false]() mutable {
        if (std::exchange(wasIdle, !Busy::any()) && wasIdle)
            QApplication::exit();
    });
    poll.start(50);
    QApplication::exec();
    // Failed units leave something to show, as they do in a report.
    if (status != 0 && explorer.analyses().empty())
        return status;
    explorer.reportError(savePicture(window, arguments.screenshot));
    return status;
}

} // namespace

int runWindow(const Arguments& arguments) {
    const bool isUnattended = !arguments.screenshot.empty();
    std::optional<QTemporaryDir> freshSettings;
    if (isUnattended) {
        QSettings::setDefaultFormat(QSettings::IniFormat);
        QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, freshSettings.emplace().path());
    }
    Runner::setParallelism(arguments.parallelism);

    MainWindow window;
    Explorer& explorer = window.explorer();
    if (!arguments.theme.empty())
        explorer.setDarkTheme(arguments.theme == "dark");
    if (arguments.width != 0)
        window.resize(arguments.width, arguments.height);
    else if (isUnattended)
        window.resize(1366, 768);
    if (!arguments.view.empty())
        explorer.showView(toQt(arguments.view));
    Runner finder;
    if (!arguments.select.empty())
        selectOnceLoaded(explorer, finder, toQt(arguments.select));
    window.opener().openArguments(arguments.example ? withExampleFiles(arguments.inputs) : arguments.inputs,
                                  arguments.decisionsFile);
    window.show();
    return isUnattended ? takeScreenshot(window, arguments) : QApplication::exec();
}

} // namespace pgolens
