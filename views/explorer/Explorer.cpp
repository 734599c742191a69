#include "views/explorer/Explorer.h"

#include "core/callgraph/FilteredProfile.h"
#include "views/text/Text.h"
#include "views/theme/Theme.h"

namespace pgolens {

class Explorer::DecideCommand : public QUndoCommand {
public:
    DecideCommand(Explorer& explorer, const QString& description, Decisions decisions)
        : QUndoCommand(description), explorer_(explorer), other_(std::move(decisions)) {}

    void undo() override { redo(); }
    void redo() override {
        std::swap(explorer_.decisions_, other_);
        explorer_.updateAnalyses();
        Q_EMIT explorer_.decisionsChanged();
    }

private:
    Explorer& explorer_;
    Decisions other_;
};

Explorer::Explorer(QObject* parent) : QObject(parent) {
    previewTimer_.setSingleShot(true);
    connect(&previewTimer_, &QTimer::timeout, this, &Explorer::makePreview);
    // Queued, since a load that has ended stops running just before it hands over its result.
    connect(
        &loader_, &Runner::runningChanged, this,
        [this] {
            if (!loader_.isRunning())
                withdrawPreview();
        },
        Qt::QueuedConnection);
}

void Explorer::addCloseGuard(std::function<bool()> guard) {
    closeGuards_.push_back(std::move(guard));
}

bool Explorer::mayClose() const {
    return llvm::all_of(closeGuards_, [](const std::function<bool()>& guard) { return guard(); });
}

void Explorer::setProjectPath(const QString& path) {
    projectPath_ = path;
    Q_EMIT projectPathChanged();
}

void Explorer::setCurrentIndex(std::size_t index) {
    if (index == current_ || index >= analyses_.size())
        return;
    const Guid selected = selectedFunction() ? selectedFunction()->guid : 0;
    current_ = index;
    announceProfile(selected);
}

void Explorer::announceProfile(Guid selected) {
    history_ = {};
    if (selected != 0 && !indices_.empty())
        history_.visit({.function = functionIndex()->find(selected)});
    comparison_ = nullptr;
    refilter();
    Q_EMIT changed(Change::Profile | Change::Match | Change::Selection | Change::Comparison);
}

std::shared_ptr<const Analysis> Explorer::analysis() const {
    return analyses_.empty() ? nullptr : analyses_[current_];
}

std::shared_ptr<const Match> Explorer::match() const {
    if (analyses_.empty())
        return nullptr;
    // It shares the analysis's ownership, so that it too is freed off the UI thread.
    return {analyses_[current_], &analyses_[current_]->match()};
}

std::shared_ptr<const FunctionIndex> Explorer::functionIndex() const {
    return indices_.empty() ? nullptr : indices_[current_];
}

void Explorer::setExploration(const Exploration& exploration) {
    if (std::exchange(exploration_, exploration) == exploration)
        return;
    refilter();
    Q_EMIT changed(Change::Exploration);
}

void Explorer::refilter() {
    filtered_ = nullptr;
    if (analyses_.empty())
        return;
    const auto owner =
        shareLarge(std::make_unique<FilteredProfile>(match(), exploration_.filter(), exploration_.metric));
    filtered_ = {owner, owner->get()};
}

void Explorer::decide(const QString& description, Decisions decisions) {
    if (decisions != decisions_)
        undoStack_.push(new DecideCommand(*this, description, std::move(decisions)));
}

void Explorer::setMatchOptions(const MatchOptions& options) {
    inputs_.matchOptions = options;
    updateAnalyses();
}

void Explorer::updateAnalyses() {
    if (isPreviewing())
        return;
    using Analyses = std::vector<std::shared_ptr<const Analysis>>;
    updater_.run(
        [analyses = analyses_, inputs = inputs_, decisions = decisions_](Job& job) -> Expected<Analyses> {
            Analyses result;
            for (const std::shared_ptr<const Analysis>& analysis : analyses) {
                if (Error cancelled = job.checkCancelled())
                    return cancelled;
                Expected<Analysis> updated = reanalyze(*analysis, inputs, decisions, job);
                if (!updated)
                    return updated.takeError();
                result.push_back(shareLarge(std::move(*updated)));
            }
            return result;
        },
        [this](Expected<Analyses> result) {
            if (!result)
                return reportError(result.takeError());
            analyses_ = std::move(*result);
            refilter();
            Q_EMIT changed(Change::Match);
        });
}

void Explorer::setComparison(std::shared_ptr<const Match> other) {
    releaseInBackground(std::exchange(comparison_, std::move(other)));
    Q_EMIT changed(Change::Comparison);
}

const FunctionMatch* Explorer::selectedFunction() const {
    return selection().function ? &analyses_[current_]->match()[selection().function] : nullptr;
}

void Explorer::select(const Selection& selection) {
    // A view that has not caught up with a new profile may still offer the old one's ids.
    const std::shared_ptr<const Match> current = match();
    const auto exists = [&] {
        if (selection.allocation && selection.allocation.index() >= current->allocations.size())
            return false;
        if (!selection.function)
            return !selection.site;
        return selection.function.index() < current->functions.size() &&
               (!selection.site || *selection.site < (*current)[selection.function].sites.size());
    };
    if (!current || selection == history_.current() || !exists())
        return;
    history_.visit(selection);
    Q_EMIT changed(Change::Selection);
}

void Explorer::goBack() {
    history_.goBack();
    Q_EMIT changed(Change::Selection);
}

void Explorer::goForward() {
    history_.goForward();
    Q_EMIT changed(Change::Selection);
}

void Explorer::setSourceRoots(const QStringList& roots) {
    sourceRoots_ = roots;
    Q_EMIT changed(Change::SourceRoots);
}

void Explorer::setFoldsNames(bool fold) {
    foldsNames_ = fold;
    Q_EMIT changed(Change::Names);
}

void Explorer::setDarkTheme(bool dark) {
    applyTheme(dark);
    Q_EMIT changed(Change::Theme);
}

void Explorer::reportError(Error error) {
    if (error)
        reportError(toQt(llvm::toString(std::move(error))));
}

} // namespace pgolens
