#include "app/gui/Launch.h"
#include "core/support/Bundle.h"
#include "core/support/Exits.h"
#include "core/support/Leftovers.h"
#include "core/support/Version.h"
#include "views/shell/View.h"
#include "views/text/Text.h"

#include <QApplication>
#include <QFontDatabase>
#include <QLoggingCategory>
#include <QThreadPool>

#include <cstdlib>

namespace {

std::vector<std::string> viewNames() {
    std::vector<std::string> names;
    for (const pgolens::RegisteredView& view : pgolens::registeredViews()) {
        names.emplace_back(view.info.name);
        llvm::append_range(names, view.info.panes);
    }
    return names;
}

std::unique_ptr<QApplication> startQt(int& argc, char** argv) {
    const std::optional<std::string> plugins = pgolens::bundledPath("qt");
    if (!plugins)
        return std::make_unique<QApplication>(argc, argv);
    // The system's plugins belong to another Qt.
    QApplication::setLibraryPaths({pgolens::toQt(*plugins)});
    const pgolens::BundledFonts fonts;
    auto application = std::make_unique<QApplication>(argc, argv);
    // Qt starts fontconfig when it first needs a font.
    QFontDatabase::families();
    return application;
}

int runProgram(int argc, char** argv) {
    using namespace pgolens;
    const std::variant<Arguments, int> parsed = parseArguments(argc, argv, viewNames());
    if (const int* status = std::get_if<int>(&parsed))
        return *status;
    const auto& arguments = std::get<Arguments>(parsed);
    if (!arguments.screenshot.empty()) {
        // A screenshot needs no display, and no window manager has a say in its size.
        qputenv("QT_QPA_PLATFORM", "offscreen");
        // That platform warns of each thing that it lacks, and the standard error is for the user's errors.
        QLoggingCategory::setFilterRules("*.warning=false");
    } else if (llvm::all_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                            qEnvironmentVariableIsEmpty)) {
        llvm::errs() << "pgolens-gui: there is no display; use --screenshot, or the pgolens command\n";
        return 2;
    }

    int qtArgumentCount = 1;
    const std::unique_ptr<QApplication> application = startQt(qtArgumentCount, argv);
    QApplication::setOrganizationName("pgolens");
    QApplication::setApplicationName("pgolens");
    QApplication::setApplicationVersion(toQt(version()));
    QApplication::setDesktopFileName("org.example.pgolens");
    const int status = runWindow(arguments);
    // Cancelled work ends at once, unless it waits for a pipe or a dead network drive.
    constexpr int patienceMs = 3000;
    if (!QThreadPool::globalInstance()->waitForDone(patienceMs)) {
        clearLeftoversForGood();
        std::_Exit(status);
    }
    return status;
}

} // namespace

int main(int argc, char** argv) {
    return pgolens::runMain("pgolens-gui", [&] { return runProgram(argc, argv); });
}
