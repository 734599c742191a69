#pragma once

#include "views/explorer/Explorer.h"
#include "views/triage/project/Draft.h"

class QAction;

namespace pgolens {

/// Sees that no decision is lost: it saves the project, asks before unsaved decisions go, and brings them
/// back after a crash.
class ProjectKeeper : public QObject {
    Q_OBJECT
public:
    /// Dialogs are shown over `parent`'s window.
    ProjectKeeper(Explorer& explorer, QWidget* parent);

    QAction* saveAction() const { return save_; }
    QAction* saveAsAction() const { return saveAs_; }

private:
    QString subject() const;
    void takeLoaded(bool isNewProject);
    void restoreDraft();
    void updateDraft();
    bool mayClose();
    bool save();
    bool saveAs();
    Error write(const QString& path);

    Explorer& explorer_;
    QWidget* parent_;
    QAction* save_;
    QAction* saveAs_;
    /// As it was loaded or last saved.
    Project saved_;
    Draft draft_;
};

} // namespace pgolens
