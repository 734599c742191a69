#include "app/gui/opening/InputWatcher.h"

#include "views/explorer/Explorer.h"
#include "views/text/Text.h"

#include <QFileInfo>

namespace pgolens {
namespace {

constexpr int quietMs = 800;
/// The system has few watches to give. Profiles come first in the list.
constexpr std::size_t mostFiles = 1000;

QStringList watchedFiles(const Explorer& explorer) {
    return toQtList(llvm::ArrayRef(explorer.inputFiles()).take_front(mostFiles));
}

} // namespace

InputWatcher::InputWatcher(Explorer& explorer) : explorer_(explorer) {
    quiet_.setSingleShot(true);
    quiet_.setInterval(quietMs);
    connect(&explorer, &Explorer::loaded, this, [this](bool isNewProject) {
        if (isNewProject)
            quiet_.stop();
        watch();
    });
    connect(&watcher_, &QFileSystemWatcher::fileChanged, &quiet_, qOverload<>(&QTimer::start));
    connect(&watcher_, &QFileSystemWatcher::directoryChanged, &quiet_, qOverload<>(&QTimer::start));
    connect(&quiet_, &QTimer::timeout, this, &InputWatcher::reload);
}

void InputWatcher::setEnabled(bool enabled) {
    isEnabled_ = enabled;
    quiet_.stop();
    watch();
}

void InputWatcher::watch() {
    if (const QStringList old = watcher_.files() + watcher_.directories(); !old.isEmpty())
        watcher_.removePaths(old);
    if (!isEnabled_)
        return;
    // A file that a build has removed is awaited in its folder.
    QStringList paths = watchedFiles(explorer_);
    for (QString& path : paths)
        path = QFileInfo::exists(path) ? path : QFileInfo(path).path();
    paths.removeDuplicates();
    if (!paths.isEmpty())
        watcher_.addPaths(paths);
}

void InputWatcher::reload() {
    // Whatever the user is loading must not be replaced by this.
    if (explorer_.loader().isRunning())
        return quiet_.start();
    // A file that was replaced has lost its watch.
    watch();
    explorer_.notify(tr("The inputs have changed, and are loaded again."));
    explorer_.changeInputs(explorer_.inputs());
}

} // namespace pgolens
