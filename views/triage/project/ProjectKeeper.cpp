#include "views/triage/project/ProjectKeeper.h"

#include "core/support/Files.h"
#include "views/text/Text.h"
#include "views/widgets/Widgets.h"

#include <QAction>
#include <QFileInfo>
#include <QMessageBox>

namespace pgolens {

ProjectKeeper::ProjectKeeper(Explorer& explorer, QWidget* parent)
    : explorer_(explorer), parent_(parent), save_(new QAction(tr("&Save Project"), this)),
      saveAs_(new QAction(tr("Save Project &As…"), this)) {
    save_->setShortcut(QKeySequence("Ctrl+S"));
    save_->setToolTip(tr("Save the inputs and the decisions as a .pgolens project (Ctrl+S)"));
    saveAs_->setShortcut(QKeySequence("Ctrl+Shift+S"));
    save_->setEnabled(false);
    saveAs_->setEnabled(false);
    connect(save_, &QAction::triggered, this, &ProjectKeeper::save);
    connect(saveAs_, &QAction::triggered, this, &ProjectKeeper::saveAs);
    connect(&explorer, &Explorer::loaded, this, &ProjectKeeper::takeLoaded);
    connect(&explorer, &Explorer::decisionsChanged, this, &ProjectKeeper::updateDraft);
    connect(&draft_, &Draft::failed, this, [this](const QString& message) {
        explorer_.reportError(
            tr("Until you save them, your decisions would not survive a crash. %1").arg(message));
    });
    explorer.addCloseGuard([this] { return mayClose(); });
}

QString ProjectKeeper::subject() const {
    if (!explorer_.projectPath().isEmpty())
        return explorer_.projectPath();
    return (toQtList(explorer_.inputs().profiles) + toQtList(explorer_.inputs().code)).join('\n');
}

void ProjectKeeper::takeLoaded(bool isNewProject) {
    save_->setEnabled(!explorer_.analyses().empty());
    saveAs_->setEnabled(!explorer_.analyses().empty());
    if (isNewProject) {
        saved_ = {explorer_.inputs(), explorer_.decisions()};
        // After the window has taken the load, which clears its messages.
        QMetaObject::invokeMethod(
            this, [this, busy = std::make_shared<Busy>()] { restoreDraft(); }, Qt::QueuedConnection);
        return;
    }
    if (!explorer_.projectPath().isEmpty() && !areSavedAlike(saved_.inputs, explorer_.inputs()))
        explorer_.undoStack().resetClean();
    updateDraft();
}

void ProjectKeeper::restoreDraft() {
    Expected<std::optional<Draft::Abandoned>> found = draft_.adopt(subject());
    if (!found)
        return explorer_.reportError(
            tr("The decisions that were unsaved when pgolens last stopped cannot be read. %1")
                .arg(toQt(llvm::toString(found.takeError()))));
    if (!*found)
        return;
    // What was saved since the draft is not the draft's to remove.
    const bool isFileNewer = QFileInfo(explorer_.projectPath()).lastModified() > (*found)->time;
    Decisions restored =
        mergeDecisions(isFileNewer ? Decisions() : saved_.decisions, (*found)->decisions, saved_.decisions);
    if (restored == saved_.decisions)
        return draft_.discard();
    explorer_.decide(tr("Restore Unsaved Decisions"), std::move(restored));
    explorer_.notify(
        tr("Restored the decisions that were unsaved when pgolens last stopped. Ctrl+Z drops them."));
}

void ProjectKeeper::updateDraft() {
    if (explorer_.decisions() == saved_.decisions)
        draft_.discard();
    else
        draft_.keep(subject(), {explorer_.inputs(), explorer_.decisions()});
}

bool ProjectKeeper::mayClose() {
    if (explorer_.undoStack().isClean())
        return true;
    QMessageBox box(QMessageBox::Question, tr("Unsaved Changes"),
                    explorer_.projectPath().isEmpty()
                        ? tr("Save your decisions as a project?")
                        : tr("Save your changes to %1?").arg(QFileInfo(explorer_.projectPath()).fileName()),
                    QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, parent_);
    box.setTextFormat(Qt::PlainText);
    box.setDefaultButton(QMessageBox::Save);
    const int answer = box.exec();
    return answer == QMessageBox::Save ? save() : answer == QMessageBox::Discard;
}

bool ProjectKeeper::save() {
    if (explorer_.projectPath().isEmpty())
        return saveAs();
    Error error = write(explorer_.projectPath());
    if (!error)
        return true;
    explorer_.reportError(tr("The project was not saved; Save Project As can put it elsewhere. %1")
                              .arg(toQt(llvm::toString(std::move(error)))));
    return false;
}

bool ProjectKeeper::saveAs() {
    const QString name = explorer_.projectPath().isEmpty() ? "triage.pgolens" : explorer_.projectPath();
    const QString path = askSavePath(parent_, tr("Save Project"), name, tr("pgolens project (*.pgolens)"));
    if (path.isEmpty())
        return false;
    Error error = write(path);
    const bool isSaved = !error;
    explorer_.reportError(std::move(error));
    return isSaved;
}

Error ProjectKeeper::write(const QString& path) {
    if (Error error = checkNotAnInput(path.toStdString(), explorer_.inputFiles()))
        return error;
    Project project = {explorer_.inputs(), explorer_.decisions()};
    // Another window, or version control, may have changed the file since it was read.
    if (path == explorer_.projectPath() && QFileInfo::exists(path)) {
        Expected<Project> onDisk = readProject(path.toStdString());
        if (!onDisk)
            return onDisk.takeError();
        project.decisions = mergeDecisions(saved_.decisions, project.decisions, onDisk->decisions);
    }
    if (Error error = writeProject(project, path.toStdString()))
        return error;
    const bool hasMerged = project.decisions != explorer_.decisions();
    saved_ = std::move(project);
    explorer_.decide(tr("Take Decisions from the File"), saved_.decisions);
    explorer_.undoStack().setClean();
    explorer_.setProjectPath(path);
    draft_.discard();
    explorer_.notify(hasMerged
                         ? tr("Saved %1, with the decisions that had changed in it meanwhile.").arg(path)
                         : tr("Saved %1").arg(path));
    return Error::success();
}

} // namespace pgolens
