#include "views/merge/MergeDialog.h"

#include "core/load/CodeLoader.h"
#include "core/load/revision/Revision.h"
#include "views/explorer/Explorer.h"
#include "views/merge/MergeInputsTable.h"
#include "views/text/Text.h"
#include "views/widgets/Activity.h"
#include "views/widgets/Widgets.h"

#include <QtWidgets>

namespace pgolens {
namespace {

QString describe(const MergeOutcome& outcome) {
    QStringList lines = {sentence(toQt(outcome.summary))};
    for (const std::string& reason : outcome.skipped)
        lines << QObject::tr("Left out %1").arg(toQt(reason));
    lines << toQtList(outcome.notes);
    return lines.join('\n');
}

class MergeDialog : public QDialog {
    Q_DECLARE_TR_FUNCTIONS(MergeDialog)
public:
    MergeDialog(QWidget* parent, Explorer& explorer)
        : QDialog(parent), explorer_(explorer), table_(new MergeInputsTable),
          skipBad_(checkBox("Skip bad", tr("&Leave out files that cannot be read"))),
          asText_(checkBox("As text", tr("Write LLVM's &text format"))),
          repair_(checkBox("Repair first",
                           tr("Re&pair each onto the open code first, for profiles of other revisions"))),
          outcome_(new QPlainTextEdit) {
        setWindowTitle(tr("Merge Profiles"));
        outcome_->setObjectName("Outcome");
        outcome_->setAccessibleName(tr("Outcome"));
        outcome_->setReadOnly(true);
        outcome_->setFixedHeight(6 * fontMetrics().height());
        outcome_->hide();
        repair_->setEnabled(!explorer.inputs().code.empty());
        auto* lines = new QVBoxLayout(this);
        lines->addWidget(paragraph(tr("Each profile's counts are multiplied by its weight, and added up. "
                                      "Double-click a weight to change it."),
                                   TextStyle::Muted));
        lines->addLayout(makeList(), 1);
        for (QWidget* part : std::initializer_list<QWidget*>{repair_, skipBad_, asText_, outcome_})
            lines->addWidget(part);
        lines->addLayout(makeButtons());
        resize(820, 460);

        if (const std::shared_ptr<const Match> match = explorer.match())
            table_->add(toQt(match->profile->path), toQtList(explorer.inputs().baselines));
        connect(repair_, &QCheckBox::toggled, table_, &MergeInputsTable::showBaselines);
        connect(repair_, &QCheckBox::toggled, this, &MergeDialog::enableButtons);
        connect(table_, &QTableWidget::itemSelectionChanged, this, &MergeDialog::enableButtons);
        connect(table_->model(), &QAbstractItemModel::rowsRemoved, this, &MergeDialog::enableButtons);
        connect(&runner_, &Runner::runningChanged, this, &MergeDialog::enableButtons);
        enableButtons();
    }

    const std::string& output() const { return output_; }

private:
    static QCheckBox* checkBox(const QString& name, const QString& text) {
        auto* box = new QCheckBox(text);
        box->setObjectName(name);
        return box;
    }

    QPushButton* addButton(QBoxLayout* layout, const QString& text, std::function<void()> slot) {
        auto* button = new QPushButton(text);
        button->setObjectName(QString(text).remove('&').remove(u'…'));
        button->setAutoDefault(false);
        connect(button, &QPushButton::clicked, this, std::move(slot));
        layout->addWidget(button);
        return button;
    }

    QStringList askFolders(const QString& title) {
        const QString folder = askFolder(this, title);
        return folder.isEmpty() ? QStringList() : QStringList(folder);
    }

    QLayout* makeList() {
        const auto add = [this](const QStringList& paths) {
            for (const QString& path : paths)
                table_->add(path);
            table_->setFocus();
        };
        auto* buttons = new QVBoxLayout;
        addButton(buttons, tr("&Add files…"), [this, add] { add(askOpenPaths(this, tr("Add Profiles"))); });
        addButton(buttons, tr("Add a &folder…"),
                  [this, add] { add(askFolders(tr("Add a Folder of Profiles"))); });
        remove_ = addButton(buttons, tr("&Remove"), [this] { table_->removeSelected(); });
        buttons->addSpacing(12);
        baselineFiles_ = addButton(buttons, tr("&Baseline files…"), [this] {
            table_->setBaselineOfSelected(askOpenPaths(this, tr("Choose the Trained Code")));
        });
        baselineFolder_ = addButton(buttons, tr("Baseline fol&der…"), [this] {
            table_->setBaselineOfSelected(askFolders(tr("Choose the Trained Code")));
        });
        buttons->addStretch(1);
        auto* row = new QHBoxLayout;
        row->addWidget(table_, 1);
        row->addLayout(buttons);
        return row;
    }

    QLayout* makeButtons() {
        auto* row = new QHBoxLayout;
        row->addWidget(new Activity(runner_, tr("Merging")));
        row->addStretch(1);
        addButton(row, tr("Close"), [this] { reject(); });
        open_ = addButton(row, tr("&Open the result"), [this] { accept(); });
        merge_ = addButton(row, tr("&Merge…"), [this] { start(); });
        merge_->setDefault(true);
        return row;
    }

    void enableButtons() {
        const bool hasSelection = table_->selectionModel()->hasSelection();
        remove_->setEnabled(hasSelection);
        for (QPushButton* button : {baselineFiles_, baselineFolder_})
            button->setEnabled(hasSelection && repair_->isChecked());
        merge_->setEnabled(table_->rowCount() > 0 && !runner_.isRunning());
        open_->setEnabled(!output_.empty() && !runner_.isRunning());
    }

    void showOutcome(const QString& text) {
        outcome_->setPlainText(text);
        outcome_->show();
        enableButtons();
    }

    void fail(Error error) {
        showOutcome(tr("Nothing was written.\n%1").arg(toQt(llvm::toString(std::move(error)))));
    }

    void start() {
        const Inputs& open = explorer_.inputs();
        MergeRequest request = {.format = asText_->isChecked() ? ProfileFormat::Text : ProfileFormat::Binary,
                                .skipBad = skipBad_->isChecked(),
                                .profileOptions = {.binary = open.profileOptions.binary,
                                                   .remapFile = open.profileOptions.remapFile},
                                .code = repair_->isChecked() ? open.code : std::vector<std::string>(),
                                .codeOptions = open.codeOptions,
                                .recoveryOptions = open.recoveryOptions,
                                .decisions = explorer_.decisions(),
                                .otherInputs = explorer_.inputFiles()};
        request.otherInputs.push_back(explorer_.projectPath().toStdString());
        if (Error error = table_->inputs().moveInto(request.inputs))
            return fail(std::move(error));
        const QString name = asText_->isChecked() ? "merged.proftext" : "merged.profdata";
        request.output =
            askSavePath(this, tr("Save the Merged Profile"), name, tr("All files (*)")).toStdString();
        if (request.output.empty())
            return;
        output_.clear();
        outcome_->hide();
        std::vector<std::string> baselines;
        for (const MergeInput& input : request.inputs)
            llvm::append_range(baselines, input.baselines);
        // A revision runs the commands of the open code, which the user has allowed.
        std::erase_if(baselines, [](const std::string& path) { return revisionIn(path).has_value(); });
        if (baselines.empty())
            return merge(request);
        runner_.run([baselines, options = open.codeOptions](Job&) { return listCode(baselines, options); },
                    [this, request](Expected<CodeList> code) {
                        if (!code)
                            fail(code.takeError());
                        else if (explorer_.mayRun(*code))
                            merge(request);
                    });
    }

    void merge(const MergeRequest& request) {
        runner_.run([request](Job& job) { return mergeProfileFiles(request, job); },
                    [this, output = request.output](Expected<MergeOutcome> outcome) {
                        if (!outcome)
                            return fail(outcome.takeError());
                        output_ = output;
                        showOutcome(describe(*outcome));
                    });
    }

    Explorer& explorer_;
    Runner runner_;
    MergeInputsTable* table_;
    QCheckBox* skipBad_;
    QCheckBox* asText_;
    QCheckBox* repair_;
    QPlainTextEdit* outcome_;
    QPushButton* remove_ = nullptr;
    QPushButton* baselineFiles_ = nullptr;
    QPushButton* baselineFolder_ = nullptr;
    QPushButton* open_ = nullptr;
    QPushButton* merge_ = nullptr;
    /// Empty until a merge has succeeded.
    std::string output_;
};

} // namespace

QAction* mergeAction(QWidget* parent, Explorer& explorer) {
    auto* action = new QAction(QObject::tr("&Merge Profiles…"), parent);
    action->setShortcut(QKeySequence("Ctrl+M"));
    QObject::connect(action, &QAction::triggered, parent, [parent, &explorer] {
        MergeDialog dialog(parent->window(), explorer);
        if (dialog.exec() != QDialog::Accepted)
            return;
        Inputs inputs = explorer.inputs();
        inputs.profiles = {dialog.output()};
        // These belong to the profile that is replaced.
        inputs.baselines.clear();
        inputs.profileOptions = {};
        explorer.open(inputs);
    });
    return action;
}

} // namespace pgolens
