// Takes the arguments of pgolens-gui, works the window, and prints the event loop's longest stall for each
// kind of action, in milliseconds.

#include "app/gui/Arguments.h"
#include "app/gui/MainWindow.h"
#include "views/shell/View.h"
#include "views/widgets/Table.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QLineEdit>
#include <QTableView>
#include <QTemporaryDir>
#include <QWheelEvent>

#include <ctime>

using namespace pgolens;

namespace {

double threadCpuMs() {
    timespec now = {};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return static_cast<double>(now.tv_sec) * 1e3 + static_cast<double>(now.tv_nsec) / 1e6;
}

class StallMeter {
public:
    /// Does `action` from the event loop, and keeps the loop going until the window is idle.
    void step(const std::function<void()>& action) {
        constexpr int idleTicks = 10;
        QEventLoop loop;
        QTimer tick;
        QElapsedTimer sinceTick;
        double cpuAtTick = threadCpuMs();
        int idle = 0;
        QObject::connect(&tick, &QTimer::timeout, [&] {
            wall_ = std::max(wall_, sinceTick.restart());
            const double cpuNow = threadCpuMs();
            cpu_ = std::max(cpu_, cpuNow - std::exchange(cpuAtTick, cpuNow));
            idle = Busy::any() ? 0 : idle + 1;
            if (idle == idleTicks)
                loop.quit();
        });
        sinceTick.start();
        tick.start(2);
        QTimer::singleShot(0, &loop, action);
        loop.exec();
    }

    /// On a busy machine, the CPU time tells the window's own stalls from the scheduler's.
    void print(const std::string& action) {
        llvm::outs() << action << '\t' << std::exchange(wall_, 0) << '\n';
        llvm::outs().flush();
        llvm::errs() << action << ": " << std::lround(std::exchange(cpu_, 0)) << " ms of CPU time at most\n";
    }

private:
    qint64 wall_ = 0;
    double cpu_ = 0;
};

void sendKey(QWidget* widget, int key, Qt::KeyboardModifiers modifiers = {}, const QString& text = {}) {
    QKeyEvent press(QEvent::KeyPress, key, modifiers, text);
    QApplication::sendEvent(widget, &press);
}

/// By wheel and by double click, since the views differ in which they take.
void zoom(StallMeter& meter, QWidget* view) {
    QWidget* target = view->childAt(view->width() / 4, view->height() / 5);
    const QPoint point = target->mapFrom(view, QPoint(view->width() / 4, view->height() / 5));
    const QPoint global = target->mapToGlobal(point);
    for (const int notches : {1, 1, -1, -1})
        meter.step([&] {
            QWheelEvent wheel(point, global, {}, {0, 120 * notches}, {}, Qt::ControlModifier,
                              Qt::NoScrollPhase, false);
            QApplication::sendEvent(target, &wheel);
        });
    for (const QEvent::Type type : {QEvent::MouseButtonPress, QEvent::MouseButtonRelease,
                                    QEvent::MouseButtonDblClick, QEvent::MouseButtonRelease})
        meter.step([&] {
            QMouseEvent click(type, point, global, Qt::LeftButton, Qt::LeftButton, {});
            QApplication::sendEvent(target, &click);
        });
    meter.step([&] { sendKey(target, Qt::Key_Escape); });
}

void workTable(StallMeter& meter, Table& table) {
    for (const int column : {0, 2, 1})
        meter.step([&] { table.sortBy(column); });
    meter.print("sort");
    for (const QChar letter : u"1.*2"_qs)
        meter.step([&] { sendKey(table.filterBox(), letter.unicode(), {}, letter); });
    meter.step([&] { table.filterBox()->clear(); });
    meter.print("filter");
    for (const int key : {Qt::Key_End, Qt::Key_PageUp, Qt::Key_Home, Qt::Key_Down})
        meter.step([&] { sendKey(table.grid(), key); });
    meter.step([&] { sendKey(table.grid(), Qt::Key_A, Qt::ControlModifier); });
    meter.step([&] { sendKey(table.grid(), Qt::Key_Home); });
    meter.print("select");
}

void workViews(StallMeter& meter, MainWindow& window, Table& table) {
    for (const RegisteredView& entry : registeredViews()) {
        meter.step([&] { window.explorer().showView(entry.info.name); });
        meter.step([&] { sendKey(table.grid(), Qt::Key_Down); });
        meter.print(std::string("show ") + entry.info.name);
    }
    for (const char* name : {"heatmap", "callgraph", "flame"}) {
        meter.step([&] { window.explorer().showView(name); });
        zoom(meter, window.findChild<View*>(name));
    }
    meter.print("zoom");
}

void decide(StallMeter& meter, Explorer& explorer) {
    for (const char* name : {"triage", "heatmap", "overview"}) {
        meter.step([&] { explorer.showView(name); });
        meter.step([&] {
            Decisions decisions;
            for (const Proposal& proposal :
                 llvm::ArrayRef(explorer.analysis()->recovery->proposals).take_front(1))
                decisions.repairs[proposal.key].verdict = Verdict::Rejected;
            explorer.decide("Reject", decisions);
        });
        meter.step([&] { explorer.undoStack().undo(); });
    }
    meter.print("decide");
}

} // namespace

int main(int argc, char** argv) {
    const std::variant<Arguments, int> parsed = parseArguments(argc, argv, {});
    if (const int* status = std::get_if<int>(&parsed))
        return *status;
    const QTemporaryDir home;
    qputenv("XDG_CONFIG_HOME", home.path().toUtf8());
    qputenv("XDG_DATA_HOME", home.path().toUtf8());
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);

    MainWindow window;
    Explorer& explorer = window.explorer();
    QObject::connect(&explorer, &Explorer::failed,
                     [](const QString& message) { qWarning("%s", qPrintable(message)); });
    window.resize(1920, 1080);
    StallMeter().step([&] { window.show(); });
    StallMeter meter;
    meter.step([&] { explorer.open(std::get<Arguments>(parsed).inputs); });
    if (!explorer.analysis())
        return 2;
    meter.print("open");
    Table& functions = *window.findChild<Table*>("Functions");
    workTable(meter, functions);
    workViews(meter, window, functions);
    decide(meter, explorer);
    return 0;
}
