#include "core/jobs/InputFiles.h"
#include "core/jobs/LoadPreview.h"
#include "views/explorer/Explorer.h"

#include <QElapsedTimer>

namespace pgolens {
namespace {

/// A load that ends sooner shows no preview, which would only flicker.
constexpr int firstPreviewMs = 250;
/// Later ones leave time to read the last, and leave the cores to the compilers: the pause is at least this
/// long, and this many times what the last one took.
constexpr int leastPreviewPauseMs = 1000;
constexpr int pausesForEachPreview = 5;

} // namespace

/// What the views are shown of a load.
struct Explorer::Shown {
    Inputs inputs;
    std::vector<std::shared_ptr<const Analysis>> analyses;
    std::vector<std::shared_ptr<const FunctionIndex>> indices;

    void take(std::vector<Analysis> made) {
        for (Analysis& analysis : made) {
            indices.push_back(shareLarge(FunctionIndex(analysis.match())));
            analyses.push_back(shareLarge(std::move(analysis)));
        }
    }
};

/// A load on its way. The threads take turns with it, and never hold it at once.
struct Explorer::Load {
    Shown result;
    Decisions decisions;
    QString projectPath;
    bool isNewProject = true;
    InputList list;
};

void Explorer::open(const Inputs& inputs, const Decisions& decisions, const QString& projectPath) {
    if (mayClose())
        listThenAnalyze(std::make_shared<Load>(Load{{inputs}, decisions, projectPath}));
}

void Explorer::changeInputs(const Inputs& inputs) {
    // The project that the user sees may be one that has yet to be opened.
    listThenAnalyze(
        std::make_shared<Load>(isPreviewing() && previewed_->isNewProject
                                   ? Load{{inputs}, previewed_->decisions, previewed_->projectPath}
                                   : Load{{inputs}, decisions_, projectPath_, false}));
}

void Explorer::adopt(std::vector<Analysis> analyses, const Inputs& inputs) {
    loader_.cancel();
    Load load{{inputs}};
    load.result.take(std::move(analyses));
    finishLoad(load);
}

void Explorer::setCommandApprover(std::function<bool(const CodeList&)> approver) {
    commandApprover_ = std::move(approver);
}

bool Explorer::mayRun(const CodeList& code) const {
    return code.databases.empty() || !commandApprover_ || commandApprover_(code);
}

void Explorer::listThenAnalyze(std::shared_ptr<Load> load) {
    withdrawPreview();
    loader_.run([load](Job&) { return listInputs(load->result.inputs).moveInto(load->list); },
                [this, load](Error error) {
                    if (error)
                        return reportError(std::move(error));
                    if (mayRun(load->list.code))
                        analyzeLoad(load);
                });
}

void Explorer::analyzeLoad(std::shared_ptr<Load> load) {
    Inputs inputs = load->result.inputs;
    std::shared_ptr<LoadPreview> preview;
    if (!inputs.code.empty() && mayPreview(*load)) {
        inputs.codeOptions.watcher = preview = std::make_shared<LoadPreview>(inputs.matchOptions);
        preview_ = preview;
        previewed_ = std::make_shared<const Load>(
            Load{load->result, load->decisions, load->projectPath, load->isNewProject});
        previewTimer_.start(firstPreviewMs);
    }
    loader_.run(
        [load, inputs, preview](Job& job) -> Error {
            load->list.code = {};
            // Code by itself waits for a profile, whose kind decides which facts are needed.
            if (inputs.profiles.empty())
                return Error::success();
            Expected<std::vector<ProfileLayer>> layers =
                loadLayers(inputs.profiles, inputs.profileOptions, job);
            if (!layers)
                return layers.takeError();
            if (preview)
                preview->setLayers(*layers);
            Expected<std::vector<Analysis>> analyses = analyze(*layers, inputs, load->decisions, job);
            if (!analyses)
                return analyses.takeError();
            load->result.take(std::move(*analyses));
            return Error::success();
        },
        [this, load](Error error) {
            if (!error)
                return finishLoad(*load);
            withdrawPreview();
            reportError(std::move(error));
        });
}

/// A preview says less than an open match with code, and must not stand in for a project that can be saved.
bool Explorer::mayPreview(const Load& load) const {
    if (load.isNewProject)
        return projectPath_.isEmpty() && decisions_ == Decisions();
    return llvm::none_of(analyses_, [](const auto& analysis) { return bool(analysis->match().program); });
}

void Explorer::makePreview() {
    if (!preview_->hasNews())
        return previewTimer_.start(firstPreviewMs);
    QElapsedTimer clock;
    clock.start();
    previewer_.run(
        [preview = preview_, inputs = previewed_->result.inputs](Job& job) {
            Shown shown = {inputs};
            shown.take(preview->analyses(job));
            return shown;
        },
        [this, clock](Shown shown) {
            previewTimer_.start(
                std::max(leastPreviewPauseMs, pausesForEachPreview * static_cast<int>(clock.elapsed())));
            showPreview(shown);
        });
}

void Explorer::showPreview(Shown& shown) {
    const bool isNewProject = previewed_->isNewProject;
    const bool isFirst = !isPreviewing();
    const Guid selected = selectedFunction() && !(isFirst && isNewProject) ? selectedFunction()->guid : 0;
    exchangeShown(shown);
    if (isFirst)
        beforePreview_ = std::make_shared<Shown>(std::move(shown));
    if (isFirst && isNewProject) {
        current_ = 0;
        exploration_ = {};
    }
    announceProfile(selected);
}

void Explorer::stopPreviews() {
    previewTimer_.stop();
    previewer_.cancel();
    releaseInBackground(std::exchange(preview_, nullptr));
}

void Explorer::withdrawPreview() {
    stopPreviews();
    if (const std::shared_ptr<Shown> before = std::exchange(beforePreview_, nullptr)) {
        exchangeShown(*before);
        announceProfile(0);
    }
}

void Explorer::exchangeShown(Shown& other) {
    updater_.cancel();
    history_ = {};
    std::swap(inputs_, other.inputs);
    std::swap(analyses_, other.analyses);
    std::swap(indices_, other.indices);
    if (current_ >= analyses_.size())
        current_ = 0;
}

void Explorer::finishLoad(Load& load) {
    stopPreviews();
    // The user has already begun to explore what a preview showed.
    const bool startsAfresh = !std::exchange(beforePreview_, nullptr) && load.isNewProject;
    const Guid selected = !startsAfresh && selectedFunction() ? selectedFunction()->guid : 0;
    exchangeShown(load.result);
    inputFiles_ = std::move(load.list.files);
    if (startsAfresh) {
        current_ = 0;
        exploration_ = {};
    }
    if (load.isNewProject) {
        decisions_ = std::move(load.decisions);
        undoStack_.clear();
        setProjectPath(load.projectPath);
    } else if (decisions_ != load.decisions) {
        updateAnalyses();
    }
    announceProfile(selected);
    Q_EMIT loaded(load.isNewProject);
}

} // namespace pgolens
