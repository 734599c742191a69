#include "views/triage/project/Draft.h"

#include "views/background/Runner.h"
#include "views/text/Text.h"

#include <QCryptographicHash>
#include <QDir>
#include <QSettings>
#include <QUuid>

namespace pgolens {
namespace {

QDir draftFolder() {
    return QFileInfo(QSettings().fileName()).dir().filePath("unsaved");
}

QString prefixOf(const QString& subject) {
    return QCryptographicHash::hash(subject.toUtf8(), QCryptographicHash::Md5).toHex() + '-';
}

} // namespace

Draft::Draft() {
    writer_.setMaxThreadCount(1);
}

Draft::~Draft() {
    discard();
    writer_.waitForDone();
}

bool Draft::lock(const QString& path) {
    auto lock = std::make_shared<QLockFile>(path + ".lock");
    // A lock is stale once its process is gone, and not by its age.
    lock->setStaleLockTime(0);
    if (!lock->tryLock())
        return false;
    path_ = path;
    lock_ = std::move(lock);
    return true;
}

void Draft::keep(const QString& subject, Project project) {
    if (!QFileInfo(path_).fileName().startsWith(prefixOf(subject))) {
        discard();
        const QDir folder = draftFolder();
        const QString name = prefixOf(subject) + QUuid::createUuid().toString(QUuid::Id128) + ".pgolens";
        if (!folder.mkpath(".") || !lock(folder.filePath(name)))
            return Q_EMIT failed(tr("%1: cannot write to this folder").arg(folder.path()));
    }
    writer_.start([this, project = std::move(project), path = path_, busy = std::make_shared<Busy>()] {
        if (Error error = writeProject(project, path.toStdString()))
            Q_EMIT failed(toQt(llvm::toString(std::move(error))));
    });
}

void Draft::discard() {
    if (lock_)
        writer_.start([path = std::exchange(path_, {}), lock = std::exchange(lock_, {}),
                       busy = std::make_shared<Busy>()] {
            QFile::remove(path);
            lock->unlock();
        });
}

Expected<std::optional<Draft::Abandoned>> Draft::adopt(const QString& subject) {
    discard();
    for (const QFileInfo& file :
         draftFolder().entryInfoList({prefixOf(subject) + "*.pgolens"}, QDir::Files, QDir::Time)) {
        if (!lock(file.filePath()))
            continue;
        Expected<Project> project = readProject(path_.toStdString());
        if (project)
            return Abandoned{std::move(project->decisions), file.lastModified()};
        // It stays, for the user to mend.
        path_.clear();
        lock_.reset();
        return project.takeError();
    }
    return std::nullopt;
}

} // namespace pgolens
