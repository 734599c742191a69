#include "app/gui/Exports.h"

#include "app/gui/dialogs/AnnotateDialog.h"
#include "core/jobs/RepairJob.h"
#include "core/jobs/Reporting.h"
#include "core/load/CodeLoader.h"
#include "core/load/ProfileFiles.h"
#include "core/support/Format.h"
#include "views/explorer/Explorer.h"
#include "views/shell/LoadedInputs.h"
#include "views/text/Text.h"
#include "views/widgets/Widgets.h"

#include <llvm/ADT/StringExtras.h>

#include <QFileInfo>
#include <QMenu>

namespace pgolens {
namespace {

Error problemOf(llvm::ArrayRef<FailedUnit> failedUnits, llvm::StringRef outcome) {
    if (failedUnits.empty())
        return Error::success();
    return problem(
        formatAmount(failedUnits.size(), "unit") + " failed, " + outcome + ":\n" +
        llvm::join(llvm::map_range(failedUnits, [](const FailedUnit& unit) { return unit.error; }), "\n"));
}

void exportIr(QWidget* window, Explorer& explorer) {
    const Inputs inputs = inputsToLoad(explorer);
    std::optional<AnnotateRequest> request = askHowToAnnotate(window, *explorer.match(), inputs.profiles);
    if (!request)
        return;
    request->options.otherInputs = explorer.inputFiles();
    request->options.otherInputs.push_back(explorer.projectPath().toStdString());
    exportInBackground(
        explorer, request->output, [request = *request, inputs, decisions = explorer.decisions()](Job& job) {
            Expected<Export> done =
                exportAnnotated(inputs, decisions, request.options, request.output.toStdString(), job);
            return done ? problemOf(done->failedUnits, "and the others were written") : done.takeError();
        });
}

void exportRepaired(QWidget* window, Explorer& explorer) {
    const std::shared_ptr<const Match> match = explorer.match();
    const QString extension = toQt(match->traits().extension);
    const QString path = askSavePath(
        window, QObject::tr("Export Repaired Profile"), "repaired." + extension,
        QObject::tr("Binary profile (*.%1);;Text profile (*.proftext *.txt *.yaml)").arg(extension));
    const bool isText = QStringList{"proftext", "txt", "yaml"}.contains(QFileInfo(path).suffix());
    const ProfileFormat format = isText ? ProfileFormat::Text : ProfileFormat::Binary;
    std::vector<Analysis> layers;
    for (const std::shared_ptr<const Analysis>& analysis : explorer.analyses())
        if (analysis->match().profile->path == match->profile->path)
            layers.push_back(*analysis);
    exportInBackground(explorer, path,
                       [request = RepairRequest{path.toStdString(), format}, layers,
                        decisions = explorer.decisions(), inputs = explorer.inputs()](Job& job) {
                           return repairProfileFile(inputs, decisions, request, job, layers).takeError();
                       });
}

/// The stages that the open profiles need are those that their successors will need.
void exportSnapshot(QWidget* window, Explorer& explorer) {
    const QString path = askSavePath(window, QObject::tr("Export Snapshot of Today's Code"), "code.pgosnap",
                                     QObject::tr("Snapshot (*.pgosnap)"));
    std::map<Stage, std::shared_ptr<const Program>> programs;
    for (const std::shared_ptr<const Analysis>& analysis : explorer.analyses())
        if (const std::shared_ptr<const Program>& program = analysis->match().program)
            programs[program->stage()] = program;
    exportInBackground(explorer, path,
                       [path, programs = llvm::to_vector(llvm::make_second_range(programs))](Job&) -> Error {
                           for (const std::shared_ptr<const Program>& program : programs)
                               if (Error error = checkAllUnitsRead(program->failedUnits()))
                                   return error;
                           return saveSnapshot(programs, {}, path.toStdString());
                       });
}

void exportReport(QWidget* window, Explorer& explorer) {
    const QString path =
        askSavePath(window, QObject::tr("Export Report"), "report",
                    QObject::tr("Markdown (*.md);;Text (*.txt);;JSON (*.json);;CSV (*.csv)"));
    const QMap<QString, ReportFormat> formats = {
        {"md", ReportFormat::Markdown}, {"json", ReportFormat::Json}, {"csv", ReportFormat::Csv}};
    ReportOptions options = {.format = formats.value(QFileInfo(path).suffix(), ReportFormat::Text)};
    if (options.format == ReportFormat::Text || options.format == ReportFormat::Markdown)
        options.top = 20;
    exportInBackground(
        explorer, path,
        [path, options, analysis = explorer.analysis(), inputs = explorer.inputs()](Job& job) -> Error {
            Report report;
            if (Error error = reportOf(*analysis, inputs, options, job).moveInto(report))
                return error;
            return writeFile(path.toStdString(), [&](llvm::raw_ostream& out) {
                writeReports(report, options, out);
                return Error::success();
            });
        });
}

} // namespace

void addExportActions(QMenu& menu, QWidget* window, Explorer& explorer) {
    const auto add = [&](const QString& text, const QKeySequence& keys, void (*run)(QWidget*, Explorer&),
                         bool (*isPossible)(const Analysis&)) {
        QAction* action =
            menu.addAction(text, keys, window, [run, window, &explorer] { run(window, explorer); });
        action->setEnabled(false);
        QObject::connect(&explorer, &Explorer::changed, action, [action, isPossible, &explorer] {
            action->setEnabled(explorer.analysis() && !explorer.isPreviewing() &&
                               isPossible(*explorer.analysis()));
        });
        return action;
    };
    const auto hasCode = [](const Analysis& analysis) { return analysis.match().program != nullptr; };
    add(QObject::tr("Annotated &IR…"), QKeySequence("Ctrl+E"), exportIr, hasCode);
    add(QObject::tr("Repaired &Profile…"), QKeySequence("Ctrl+Shift+E"), exportRepaired,
        [](const Analysis& analysis) { return analysis.recoverer != nullptr; })
        ->setObjectName("export repaired");
    add(QObject::tr("&Snapshot of Today's Code…"), {}, exportSnapshot, hasCode)
        ->setObjectName("export snapshot");
    add(QObject::tr("&Report…"), {}, exportReport, [](const Analysis&) { return true; });
}

} // namespace pgolens
