#include "core/jobs/InputFiles.h"
#include "views/explorer/Explorer.h"

namespace pgolens {

/// A load on its way. The threads take turns with it, and never hold it at once.
struct Explorer::Load {
    Inputs inputs;
    Decisions decisions;
    QString projectPath;
    bool isNewProject = true;

    InputList list;
    std::vector<std::shared_ptr<const Analysis>> analyses;
    std::vector<std::shared_ptr<const FunctionIndex>> indices;

    void take(std::vector<Analysis> made) {
        for (Analysis& analysis : made) {
            indices.push_back(shareLarge(FunctionIndex(analysis.match())));
            analyses.push_back(shareLarge(std::move(analysis)));
        }
    }
};

void Explorer::open(const Inputs& inputs, const Decisions& decisions, const QString& projectPath) {
    if (mayClose())
        listThenAnalyze(std::make_shared<Load>(Load{inputs, decisions, projectPath}));
}

void Explorer::changeInputs(const Inputs& inputs) {
    listThenAnalyze(std::make_shared<Load>(Load{inputs, decisions_, projectPath_, false}));
}

void Explorer::adopt(std::vector<Analysis> analyses, const Inputs& inputs) {
    loader_.cancel();
    Load load{inputs};
    load.take(std::move(analyses));
    finishLoad(load);
}

void Explorer::setCommandApprover(std::function<bool(const CodeList&)> approver) {
    commandApprover_ = std::move(approver);
}

bool Explorer::mayRun(const CodeList& code) const {
    return code.databases.empty() || !commandApprover_ || commandApprover_(code);
}

void Explorer::listThenAnalyze(std::shared_ptr<Load> load) {
    loader_.run([load](Job&) { return listInputs(load->inputs).moveInto(load->list); },
                [this, load](Error error) {
                    if (error)
                        return reportError(std::move(error));
                    if (mayRun(load->list.code))
                        analyzeLoad(load);
                });
}

void Explorer::analyzeLoad(std::shared_ptr<Load> load) {
    loader_.run(
        [load](Job& job) -> Error {
            load->list.code = {};
            // Code by itself waits for a profile, whose kind decides which facts are needed.
            if (load->inputs.profiles.empty())
                return Error::success();
            Expected<std::vector<Analysis>> analyses = analyze(load->inputs, load->decisions, job);
            if (!analyses)
                return analyses.takeError();
            load->take(std::move(*analyses));
            return Error::success();
        },
        [this, load](Error error) { error ? reportError(std::move(error)) : finishLoad(*load); });
}

void Explorer::finishLoad(Load& load) {
    const Guid selected = !load.isNewProject && selectedFunction() ? selectedFunction()->guid : 0;
    updater_.cancel();
    history_ = {};
    inputs_ = std::move(load.inputs);
    inputFiles_ = std::move(load.list.files);
    analyses_ = std::move(load.analyses);
    indices_ = std::move(load.indices);
    if (load.isNewProject || current_ >= analyses_.size())
        current_ = 0;
    if (load.isNewProject) {
        decisions_ = std::move(load.decisions);
        exploration_ = {};
        undoStack_.clear();
        setProjectPath(load.projectPath);
    } else if (decisions_ != load.decisions) {
        updateAnalyses();
    }
    announceProfile(selected);
    Q_EMIT loaded(load.isNewProject);
}

} // namespace pgolens
