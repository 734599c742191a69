#include "app/gui/Arguments.h"
#include "app/gui/Example.h"
#include "app/gui/MainWindow.h"
#include "views/shell/FindFunctions.h"
#include "views/shell/Text.h"
#include "views/shell/View.h"

#include <QApplication>
#include <QTimer>

using namespace pgolens;

int main(int argc, char** argv) {
    std::vector<std::string> viewNames;
    for (const RegisteredView& view : registeredViews()) {
        viewNames.emplace_back(view.info.name);
        llvm::append_range(viewNames, view.info.panes);
    }
    const std::variant<Arguments, int> parsed = parseArguments(argc, argv, viewNames);
    if (const int* status = std::get_if<int>(&parsed))
        return *status;
    const auto& arguments = std::get<Arguments>(parsed);
    if (!arguments.screenshot.empty())
        qputenv("QT_QPA_PLATFORM", "offscreen");

    int qtArgumentCount = 1;
    const QApplication application(qtArgumentCount, argv);
    MainWindow window;
    Explorer& explorer = window.explorer();
    explorer.setDarkTheme(arguments.theme == "dark");
    if (arguments.width != 0)
        window.resize(arguments.width, arguments.height);
    if (!arguments.view.empty())
        explorer.showView(toQt(arguments.view));
    QObject::connect(&explorer, &Explorer::failed,
                     [](const QString& error) { qWarning("%s", qPrintable(error)); });
    QObject::connect(&explorer, &Explorer::loaded, [&] {
        if (!arguments.select.empty())
            for (const FunctionId id : findFunctions(*explorer.match(), toQt(arguments.select), 1, Job()))
                explorer.select({.function = id});
    });
    explorer.open(arguments.example ? withExampleFiles(arguments.inputs) : arguments.inputs);
    window.show();
    QTimer poll;
    QObject::connect(&poll, &QTimer::timeout, [&] {
        if (!Busy::any())
            QApplication::exit(window.grab().save(toQt(arguments.screenshot)) ? 0 : 2);
    });
    if (!arguments.screenshot.empty())
        poll.start(100);
    return QApplication::exec();
}
