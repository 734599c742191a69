#include "app/gui/opening/Opener.h"

#include "app/gui/dialogs/InputsDialog.h"
#include "app/gui/opening/Example.h"
#include "core/jobs/SortedFiles.h"
#include "core/load/revision/Revision.h"
#include "core/project/ProjectFile.h"
#include "core/support/Files.h"
#include "views/explorer/Explorer.h"
#include "views/text/Text.h"
#include "views/widgets/Widgets.h"

namespace pgolens {

struct Opening {
    Project project;
    /// Empty unless it comes from a project file.
    std::string path;
};

namespace {

/// Recent entries and project files outlast the working folder.
Inputs withAbsolutePaths(Inputs inputs) {
    const auto anchor = [](std::string& path) {
        path = path.empty() || revisionIn(path) ? path : absolutePath(path);
    };
    for (std::vector<std::string>* paths : {&inputs.code, &inputs.profiles, &inputs.baselines})
        llvm::for_each(*paths, anchor);
    anchor(inputs.profileOptions.binary);
    anchor(inputs.profileOptions.remapFile);
    return inputs;
}

Expected<Opening> readOpening(const std::string& path) {
    Expected<Project> project = readProject(path);
    if (!project)
        return project.takeError();
    return Opening{std::move(*project), absolutePath(path)};
}

Expected<Opening> resolveArguments(Inputs inputs, const std::string& decisionsFile) {
    Expected<SortedFiles> files = sortFiles(inputs.code);
    if (!files)
        return files.takeError();
    if (!files->project.empty()) {
        if (!inputs.profiles.empty() || !inputs.baselines.empty() || !decisionsFile.empty())
            return fileProblem(
                files->project,
                "a project names its own inputs; to use only its decisions, give it with --decisions");
        return readOpening(files->project);
    }
    inputs.code = files->code;
    llvm::append_range(inputs.code, files->snapshots);
    llvm::append_range(inputs.profiles, files->profiles);
    llvm::append_range(inputs.profiles.empty() ? inputs.profiles : inputs.code, files->unknown);
    if (!files->binary.empty())
        inputs.profileOptions.binary = files->binary;
    Expected<Opening> opening = decisionsFile.empty() ? Opening() : readOpening(decisionsFile);
    if (!opening)
        return opening;
    return Opening{{withAbsolutePaths(std::move(inputs)), std::move(opening->project.decisions)}};
}

} // namespace

Opener::Opener(Explorer& explorer, QWidget* window) : explorer_(explorer), window_(window) {
    const auto remember = [&explorer] {
        if (!explorer.analyses().empty())
            rememberRecent({explorer.projectPath(), explorer.inputs()});
    };
    connect(&explorer, &Explorer::loaded, this, remember);
    connect(&explorer, &Explorer::projectPathChanged, this, remember);
}

void Opener::askForInputs() {
    // Code that waits for its profile is offered again.
    InputsDialog dialog(window_, tr("Open"), explorer_.analyses().empty() ? explorer_.inputs() : Inputs());
    if (dialog.exec() == QDialog::Accepted)
        explorer_.open(withAbsolutePaths(dialog.inputs()));
}

void Opener::askToChangeInputs() {
    InputsDialog dialog(window_, tr("Change Inputs"), explorer_.inputs());
    if (dialog.exec() == QDialog::Accepted)
        explorer_.changeInputs(withAbsolutePaths(dialog.inputs()));
}

void Opener::askForProject() {
    openFiles(askOpenPaths(window_, tr("Open Project or Files")));
}

void Opener::openExample() {
    explorer_.open(withExampleFiles());
}

void Opener::openRecent(const RecentEntry& entry) {
    if (entry.projectPath.isEmpty())
        explorer_.open(entry.inputs);
    else
        openProject(entry.projectPath.toStdString());
}

void Opener::openProject(const std::string& path) {
    reader_.run([path](Job&) { return readOpening(path); }, std::bind_front(&Opener::start, this));
}

void Opener::openArguments(const Inputs& inputs, const std::string& decisionsFile) {
    reader_.run([inputs, decisionsFile](Job&) { return resolveArguments(inputs, decisionsFile); },
                std::bind_front(&Opener::start, this));
}

void Opener::start(Expected<Opening> opening) {
    if (opening)
        explorer_.open(opening->project.inputs, opening->project.decisions, toQt(opening->path));
    else
        explorer_.reportError(opening.takeError());
}

void Opener::openFiles(const QStringList& paths) {
    if (paths.isEmpty())
        return;
    reader_.run([paths = toStd(paths)](Job&) { return sortFiles(paths); },
                [this](Expected<SortedFiles> files) {
                    if (!files)
                        return explorer_.reportError(files.takeError());
                    files->project.empty() ? addToOpenInputs(*files) : openProject(files->project);
                });
}

void Opener::addToOpenInputs(SortedFiles files) {
    llvm::append_range(files.profiles.empty() ? files.profiles : files.code, files.unknown);
    const bool hasCode = !files.code.empty() || !files.snapshots.empty();
    const bool standsAlone = hasCode && !files.profiles.empty();
    Inputs inputs = standsAlone ? Inputs() : explorer_.inputs();
    if (!files.profiles.empty()) {
        inputs.profiles = files.profiles;
        // These belong to the profile that is replaced.
        if (!explorer_.inputs().profiles.empty()) {
            inputs.baselines.clear();
            inputs.profileOptions = {};
        }
    }
    if (!files.code.empty())
        inputs.code = files.code;
    if (!files.snapshots.empty())
        (inputs.code.empty() ? inputs.code : inputs.baselines) = files.snapshots;
    if (!files.binary.empty())
        inputs.profileOptions.binary = files.binary;
    if (files.profiles.empty())
        explorer_.changeInputs(withAbsolutePaths(inputs));
    else
        explorer_.open(withAbsolutePaths(inputs));
}

} // namespace pgolens
