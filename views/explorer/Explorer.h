#pragma once

#include "core/jobs/Analysis.h"
#include "views/background/Runner.h"
#include "views/explorer/Change.h"
#include "views/explorer/Exploration.h"
#include "views/explorer/Selection.h"

#include <QStringList>
#include <QTimer>
#include <QUndoStack>

namespace pgolens {

struct CodeList;
class FilteredProfile;
class LoadPreview;

/// The state that all views share: what is open, what is decided and what is selected.
/// It lives on the UI thread. What it hands out as a shared pointer is immutable, and safe in any thread.
class Explorer : public QObject {
    Q_OBJECT
public:
    explicit Explorer(QObject* parent = nullptr);

    /// Loads in the background, if `mayClose`. If the load fails or is cancelled, what was open stays. A slow
    /// one may show previews meanwhile; see `LoadPreview`.
    void open(const Inputs& inputs, const Decisions& decisions = {}, const QString& projectPath = {});
    /// Loads other inputs, or the same again, into the open project: decisions and selection stay.
    void changeInputs(const Inputs& inputs);
    /// Shows analyses that are already made.
    void adopt(std::vector<Analysis> analyses, const Inputs& inputs = {});
    /// Whether the analyses are those of a load that has not ended.
    bool isPreviewing() const { return beforePreview_ != nullptr; }
    /// Its signals give the progress of a load, and `cancel` stops it.
    Runner& loader() { return loader_; }
    /// Asked before compile commands are run. Without one they are run.
    void setCommandApprover(std::function<bool(const CodeList&)> approver);
    /// Whether the code needs no commands, or the user lets them run.
    bool mayRun(const CodeList& code) const;
    /// Asked before the window closes or other inputs replace the project. False keeps it open.
    void addCloseGuard(std::function<bool()> guard);
    bool mayClose() const;

    const Inputs& inputs() const { return inputs_; }
    /// Every file that was read, for `checkNotAnInput`.
    const std::vector<std::string>& inputFiles() const { return inputFiles_; }
    /// Empty until the project is saved.
    const QString& projectPath() const { return projectPath_; }
    void setProjectPath(const QString& path);

    /// One for each layer of each profile.
    const std::vector<std::shared_ptr<const Analysis>>& analyses() const { return analyses_; }
    std::size_t currentIndex() const { return current_; }
    void setCurrentIndex(std::size_t index);
    /// The one that is shown; null if nothing is open.
    std::shared_ptr<const Analysis> analysis() const;
    std::shared_ptr<const Match> match() const;
    /// The current match's functions by GUID; null if nothing is open.
    std::shared_ptr<const FunctionIndex> functionIndex() const;

    /// It holds for every profile of the project.
    const Exploration& exploration() const { return exploration_; }
    void setExploration(const Exploration& exploration);
    /// The current match under `exploration`; null if nothing is open. Its weights are for a `Runner` to ask
    /// for.
    const std::shared_ptr<const FilteredProfile>& filtered() const { return filtered_; }

    const Decisions& decisions() const { return decisions_; }
    /// One step of undo. The analyses follow in the background.
    void decide(const QString& description, Decisions decisions);
    QUndoStack& undoStack() { return undoStack_; }
    /// Matches again in the background.
    void setMatchOptions(const MatchOptions& options);

    /// A second profile to compare the current one with; null for none. `Change::Profile` clears it.
    const std::shared_ptr<const Match>& comparison() const { return comparison_; }
    void setComparison(std::shared_ptr<const Match> other);

    const Selection& selection() const { return history_.current(); }
    /// Null if there is none. Valid until the next change.
    const FunctionMatch* selectedFunction() const;
    const SelectionHistory& history() const { return history_; }
    void select(const Selection& selection);
    void goBack();
    void goForward();

    /// Folders in which to look for sources that have moved.
    const QStringList& sourceRoots() const { return sourceRoots_; }
    void setSourceRoots(const QStringList& roots);
    bool foldsNames() const { return foldsNames_; }
    void setFoldsNames(bool fold);
    void setDarkTheme(bool dark);

    void showView(const QString& name) { Q_EMIT viewRequested(name); }
    /// Does what the window's menu action with this object name does.
    void triggerAction(const QString& name) { Q_EMIT actionRequested(name); }
    /// Plain text, for a few seconds in the status bar.
    void notify(const QString& message) { Q_EMIT notified(message); }
    /// Plain text, in a banner that stays until it is dismissed.
    void reportError(const QString& message) { Q_EMIT failed(message); }
    void reportError(Error error);

Q_SIGNALS:
    void changed(pgolens::Changes changes);
    /// A load has finished; `isNewProject` unless it came from `changeInputs`.
    void loaded(bool isNewProject);
    /// At once, before the analyses follow.
    void decisionsChanged();
    void projectPathChanged();
    /// An export has begun. The runner is deleted when it ends.
    void exportStarted(pgolens::Runner* runner, const QString& path);
    void viewRequested(const QString& name);
    void actionRequested(const QString& name);
    void notified(const QString& message);
    void failed(const QString& message);

private:
    class DecideCommand;
    struct Shown;
    struct Load;
    void listThenAnalyze(std::shared_ptr<Load> load);
    void analyzeLoad(std::shared_ptr<Load> load);
    bool mayPreview(const Load& load) const;
    void makePreview();
    void showPreview(Shown& shown);
    void stopPreviews();
    void withdrawPreview();
    void exchangeShown(Shown& other);
    void finishLoad(Load& load);
    void announceProfile(Guid selected);
    void updateAnalyses();
    void refilter();

    Inputs inputs_;
    std::vector<std::string> inputFiles_;
    QString projectPath_;
    std::vector<std::shared_ptr<const Analysis>> analyses_;
    std::vector<std::shared_ptr<const FunctionIndex>> indices_;
    std::size_t current_ = 0;
    Exploration exploration_;
    std::shared_ptr<const FilteredProfile> filtered_;
    Decisions decisions_;
    QUndoStack undoStack_;
    std::shared_ptr<const Match> comparison_;
    SelectionHistory history_;
    QStringList sourceRoots_;
    bool foldsNames_ = true;
    std::function<bool(const CodeList&)> commandApprover_;
    std::vector<std::function<bool()>> closeGuards_;
    std::shared_ptr<LoadPreview> preview_;
    /// What was asked for in the load that `preview_` follows.
    std::shared_ptr<const Load> previewed_;
    /// What comes back if the load fails; null unless a preview is shown.
    std::shared_ptr<Shown> beforePreview_;
    QTimer previewTimer_;
    Runner previewer_;
    Runner loader_;
    Runner updater_;
};

} // namespace pgolens
