#pragma once

#include "core/project/ProjectFile.h"

#include <QDateTime>
#include <QLockFile>
#include <QObject>
#include <QThreadPool>

namespace pgolens {

/// A copy of unsaved decisions that outlasts a crash. It is a project file beside the settings, which this
/// window holds locked, and removes when it goes in good order.
class Draft : public QObject {
    Q_OBJECT
public:
    struct Abandoned {
        Decisions decisions;
        QDateTime time;
    };

    Draft();
    ~Draft() override;

    /// Writes in the background. `subject` tells one piece of work from another.
    void keep(const QString& subject, Project project);
    void discard();
    /// Takes over the newest draft on `subject` whose window is gone; none if there is none.
    Expected<std::optional<Abandoned>> adopt(const QString& subject);

Q_SIGNALS:
    void failed(const QString& message);

private:
    bool lock(const QString& path);

    QString path_;
    std::shared_ptr<QLockFile> lock_;
    /// One thread, so that writes and removals keep their order.
    QThreadPool writer_;
};

} // namespace pgolens
